/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Valgrind's manual describes the format, under "Callgrind Format Specification". */
#include "viewer/export/export.h"

#include <inttypes.h>
#include <math.h>

#include "viewer/query/query.h"
#include "viewer/report/sentences.h"
#include "viewer/support/numbering.h"

#define UNKNOWN_NAME "???"

struct profile {
    FILE *out;
    struct result result;
    enum column events[COLUMN_COUNT];
    size_t event_count;
    struct numbering modules, files, functions;
};

/* The cost comes first, as the tools sort by the first event. */
static void choose_events(struct profile *profile)
{
    static const enum column counts[] = {
        MEASURE_ACCESSES,   MEASURE_LOADS,     MEASURE_STORES,     MEASURE_LATENCY_SUM,
        MEASURE_L1_MISSES,  MEASURE_L2_MISSES, MEASURE_LLC_MISSES, MEASURE_TLB_MISSES,
        MEASURE_PAGE_WALKS, MEASURE_TRAFFIC,   MEASURE_SAMPLES};
    enum column cost = result_cost(&profile->result);
    profile->events[profile->event_count++] =
        cost == MEASURE_LATENCY_SHARE ? MEASURE_LATENCY_SUM : cost;
    for (size_t index = 0; index < ARRAY_SIZE(counts); index++)
        if (counts[index] != profile->events[0] && result_knows(&profile->result, counts[index]))
            profile->events[profile->event_count++] = counts[index];
}

static double cost_of(const struct profile *profile, const struct row *row, size_t event)
{
    return round(
        fmax(value_number(result_value(&profile->result, row, profile->events[event])), 0));
}

static void write_header(const struct profile *profile)
{
    const struct result *result = &profile->result;
    fprintf(profile->out, "# callgrind format\nversion: 1\ncreator: eartrace %s\ncmd: %s\n",
            EAR_VERSION, program_name(result->trace));
    for (size_t event = 0; event < profile->event_count; event++)
        fprintf(profile->out, "desc: %s: %s\n", column_definitions[profile->events[event]].name,
                result_evidence(result, profile->events[event]));
    fputs("positions: instr line\nevents:", profile->out);
    for (size_t event = 0; event < profile->event_count; event++)
        fprintf(profile->out, " %s", column_definitions[profile->events[event]].name);
    fputs("\nsummary:", profile->out);
    for (size_t event = 0; event < profile->event_count; event++) {
        double sum = 0;
        for (size_t index = 0; index < result->rows.count; index++)
            sum += cost_of(profile, &result->rows.items[index], event);
        fprintf(profile->out, " %.0f", sum);
    }
    fputs("\n\n", profile->out);
}

/* Always with a number, so that a name that starts with one in brackets is not taken for it. The
   texts are interned. */
static void write_name(FILE *out, const char *kind, struct numbering *names, const char *folder,
                       const char *name)
{
    size_t fresh = names->count;
    size_t number = number_of(names, key_with(key_with(0, (uintptr_t)folder), (uintptr_t)name));
    fprintf(out, "%s=(%zu)", kind, number + 1);
    if (number == fresh)
        fprintf(out, " %s%s%s", folder ? folder : "", folder ? "/" : "",
                name ? name : UNKNOWN_NAME);
    fputc('\n', out);
}

static void write_row(struct profile *profile, const struct row *row)
{
    const struct site *site = row->place.site;
    bool relative = site->file && site->file[0] != '/';
    write_name(profile->out, "ob", &profile->modules, NULL, site->module);
    write_name(profile->out, "fl", &profile->files, relative ? site->directory : NULL, site->file);
    write_name(profile->out, "fn", &profile->functions, NULL, site->function);
    fprintf(profile->out, "0x%" PRIx64 " %" PRIu64, site->offset == NOT_KNOWN ? 0 : site->offset,
            site->line_number == NOT_KNOWN ? 0 : site->line_number);
    for (size_t event = 0; event < profile->event_count; event++)
        fprintf(profile->out, " %.0f", cost_of(profile, row, event));
    fputc('\n', profile->out);
}

void callgrind_write(struct trace *trace, const struct selection *selection, FILE *out)
{
    const struct query query = {.key_count = 1, .keys = {KEY_INSTRUCTION}, .keep_ids = true};
    struct profile profile = {.out = out, .result = query_run(&query, trace, selection)};
    result_sort(&profile.result, KEY_INSTRUCTION, false);
    choose_events(&profile);
    write_header(&profile);
    for (size_t index = 0; index < profile.result.rows.count; index++)
        write_row(&profile, &profile.result.rows.items[index]);
    numbering_free(&profile.modules);
    numbering_free(&profile.files);
    numbering_free(&profile.functions);
    result_free(&profile.result);
}
