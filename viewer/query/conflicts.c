/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/query/conflicts.h"

#include "viewer/query/grouper.h"

/* Bounds the memory, to 384 MiB. Past it, only one line in several is followed. */
#define MOST_MARKS (8u << 20)
#define USUAL_LINE_SIZE 64

enum unit { UNIT_ELEMENT, UNIT_LINE };

struct pass {
    struct row_finder finder;
    struct numbering marks; /* of each unit in each row, and of each thread that read it */
    uint64_t line_size, thinning;
    uint64_t (*conflicts)[2]; /* by row and unit */
    bool overflowed;
};

/* Returns whether the thread is new to the unit. */
static bool note_reader(struct pass *pass, size_t row, enum unit unit, uint64_t key,
                        uint64_t thread)
{
    key = key_with(key, row << 1 | unit);
    if (!numbering_is_new(&pass->marks, key_with(key, thread + 1)))
        return false;
    pass->conflicts[row][unit] += !numbering_is_new(&pass->marks, key);
    return true;
}

static bool take_samples(void *context, const struct batch *batch)
{
    struct pass *pass = context;
    const uint64_t *addresses = decoder_values(batch->decoder, EAR_COLUMN_ADDRESS);
    const uint64_t *threads = decoder_values(batch->decoder, EAR_COLUMN_THREAD);
    const uint64_t *processes = decoder_values(batch->decoder, EAR_COLUMN_PROCESS);
    pass->overflowed = pass->marks.count + 4 * batch->count >= MOST_MARKS - 1;
    if (pass->overflowed)
        return false;
    row_finder_sort(&pass->finder, batch);
    for (size_t index = 0; index < batch->count; index++) {
        size_t found = row_finder_row(&pass->finder, index), row = batch->rows[index];
        uint64_t space = key_with(0, processes[row]);
        uint64_t line = key_with(space, addresses[row] & -pass->line_size);
        if (found < pass->finder.row_count && (line & (pass->thinning - 1)) == 0 &&
            note_reader(pass, found, UNIT_ELEMENT, key_with(space, addresses[row]), threads[row]))
            note_reader(pass, found, UNIT_LINE, line, threads[row]);
    }
    return true;
}

/* Returns false if the samples that it needs are not there. */
static bool count_readers(struct pass *pass, struct trace *trace, const struct selection *selection)
{
    struct selection loads = {0};
    selection_require_all(&loads, selection);
    selection_require_flag(&loads, EAR_SAMPLE_STORE, false);
    const struct scanner scanner = {.columns = pass->finder.grouper->columns | COLUMN(ADDRESS) |
                                               COLUMN(THREAD) | COLUMN(PROCESS),
                                    .take_samples = take_samples,
                                    .context = pass};
    bool whole = scan(trace, &loads, &scanner);
    while (pass->overflowed && pass->thinning < (uint64_t)1 << 32) {
        numbering_free(&pass->marks);
        for (size_t row = 0; row < pass->finder.row_count; row++)
            pass->conflicts[row][UNIT_ELEMENT] = pass->conflicts[row][UNIT_LINE] = 0;
        pass->thinning *= 8;
        pass->overflowed = false;
        scan(trace, &loads, &scanner);
    }
    numbering_free(&pass->marks);
    selection_free(&loads);
    return whole && !pass->overflowed;
}

void result_sample_conflicts(struct result *result, struct trace *trace,
                             const struct selection *selection)
{
    bool samples_reads = !catalog_setting(&trace->catalog, "event") ||
                         trace_is(trace, "event", "data") || trace_is(trace, "event", "loads");
    if (result->totals.known & COLUMN(CONFLICTS) || trace_is(trace, "access_kinds", "unknown") ||
        !samples_reads)
        return;
    uint64_t size = result->line_size;
    struct pass pass = {.line_size = size && (size & (size - 1)) == 0 ? size : USUAL_LINE_SIZE,
                        .thinning = 1,
                        .conflicts = xcalloc(result->rows.count, sizeof *pass.conflicts)};
    row_finder_init(&pass.finder, result);
    bool alone = trace->catalog.threads.entries.count == 1;
    result->conflicts_sampled = alone || count_readers(&pass, trace, selection);
    for (size_t row = 0; result->conflicts_sampled && row < result->rows.count; row++) {
        for (enum unit unit = UNIT_ELEMENT; unit <= UNIT_LINE; unit++) {
            enum ear_column_id id =
                unit == UNIT_LINE ? EAR_COLUMN_LINE_CONFLICTS : EAR_COLUMN_CONFLICTS;
            double count = (double)pass.conflicts[row][unit] * (double)pass.thinning;
            totals_add_count(&result->rows.items[row].totals, id, count);
            totals_add_count(&result->totals, id, count);
        }
    }
    row_finder_free(&pass.finder);
    free(pass.conflicts);
}
