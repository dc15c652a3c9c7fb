/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/query/filter.h"

#include <string.h>

#include "viewer/query/scan.h"
#include "viewer/support/text.h"

/* Ends the walk up the parents of a region, should a bad trace make them a cycle. */
#define MAX_REGION_DEPTH 1024

const struct filter_definition filter_definitions[FILTER_COUNT] = {
    [FILTER_OBJECT] = {"object", "NAME", "accesses to the objects of that name"},
    [FILTER_FUNCTION] = {"function", "NAME", "accesses made by that function"},
    [FILTER_LINE] = {"line", "FILE:LINE", "a source line; or just FILE, or just LINE"},
    [FILTER_INSTRUCTION] = {"instruction", "MODULE+OFFSET",
                            "an instruction; or just the hex OFFSET"},
    [FILTER_REGION] = {"region", "NAME", "a region, with those nested in it"},
    [FILTER_THREAD] = {"thread", "N", "threads, such as 0 or 0,4-7"},
    [FILTER_CORE] = {"core", "N", "cores, such as 0 or 0,4-7"},
    [FILTER_RANK] = {"rank", "N", "MPI ranks, such as 0 or 0,4-7"},
    [FILTER_ADDRESS] = {"address", "LO:HI", "addresses from LO to just below HI; hex needs 0x"},
    [FILTER_TIME] = {"time", "LO:HI", "seconds into the run, or 20ms:30ms"},
    [FILTER_MIN_LATENCY] = {"min-latency", "N", "samples with a latency of N or more"},
    [FILTER_LOADS] = {"loads", NULL, "loads only"},
    [FILTER_STORES] = {"stores", NULL, "stores only"},
};

void filter_set(struct filter *filter, enum filter_kind kind, const char *text)
{
    char *copy = text ? xstrdup(text) : NULL;
    if (copy)
        text_sanitize(copy, false);
    free(filter->texts[kind]);
    filter->texts[kind] = copy;
}

void filter_clear(struct filter *filter)
{
    for (enum filter_kind kind = 0; kind < FILTER_COUNT; kind++)
        filter_set(filter, kind, NULL);
}

char *filter_describe(const struct filter *filter)
{
    char *all = NULL;
    for (enum filter_kind kind = 0; kind < FILTER_COUNT; kind++) {
        const char *text = filter->texts[kind];
        if (text)
            all = reconcat(all, all ? all : "", all ? ", " : "", filter_definitions[kind].name,
                           *text ? " " : "", text, NULL);
    }
    return all;
}

static bool is_line(const char *line, const char *wanted)
{
    if (!line)
        return false;
    /* Folders count only if both have them. */
    const char *name = lbasename(wanted);
    size_t folder_length = (size_t)(lbasename(line) - line), given = (size_t)(name - wanted);
    if (folder_length && given &&
        (given < folder_length || memcmp(name - folder_length, line, folder_length) != 0 ||
         (given > folder_length && wanted[given - folder_length - 1] != '/')))
        return false;
    line += folder_length;
    wanted = name;
    const char *colon = strrchr(line, ':');
    size_t file_length = colon ? (size_t)(colon - line) : 0;
    return text_equal(line, wanted) ||
           (colon && (text_equal(colon + 1, wanted) ||
                      (strlen(wanted) == file_length && memcmp(line, wanted, file_length) == 0)));
}

static bool is_instruction(const struct site *site, const char *wanted)
{
    uint64_t offset = 0;
    return text_equal(site->instruction, wanted) ||
           (site->instruction && parse_hex(wanted, &offset) && offset == site->offset);
}

static bool is_within_region(const struct catalog *catalog, const struct region *region,
                             const char *wanted)
{
    for (int depth = 0; depth < MAX_REGION_DEPTH && region->id != 0; depth++) {
        if (text_equal(region->name, wanted))
            return true;
        region = catalog_region(catalog, region->parent);
    }
    return false;
}

struct name {
    enum column key;
    const char *text;
};

static bool has_name(const struct catalog *catalog, const struct place *place, const void *wanted)
{
    const struct name *name = wanted;
    switch (name->key) {
    case KEY_LINE:
        return is_line(place->site->line, name->text);
    case KEY_INSTRUCTION:
        return is_instruction(place->site, name->text);
    case KEY_REGION:
        return is_within_region(catalog, place->region, name->text);
    default:
        return text_equal(place_value(place, name->key).text, name->text);
    }
}

typedef bool number_parser(const char *text, uint64_t *number);

/* Reads LO, `separator`, HI, where an end that is left out is open; or one number. */
static bool parse_range(const char *text, char separator, number_parser *parse, struct range *range)
{
    const char *middle = strchr(text, separator);
    if (!middle)
        return parse(text, &range->first) && parse(text, &range->last);
    char *low = xstrndup(text, (size_t)(middle - text));
    *range = WHOLE_RANGE;
    bool valid = (!*low || parse(low, &range->first)) &&
                 (!middle[1] || parse(middle + 1, &range->last)) && range->first <= range->last;
    free(low);
    return valid;
}

static bool parse_half_open(const char *text, number_parser *parse, struct range *range)
{
    if (!strchr(text, ':') || !parse_range(text, ':', parse, range) || range->first == range->last)
        return false;
    range->last -= range->last != UINT64_MAX;
    return true;
}

static bool parse_numeric(enum filter_kind kind, const char *text, struct range *range)
{
    switch (kind) {
    case FILTER_ADDRESS:
        return parse_half_open(text, parse_number, range);
    case FILTER_TIME:
        return parse_half_open(text, parse_time, range);
    case FILTER_MIN_LATENCY:
        range->last = INT64_MAX; /* what lies above is negative */
        return parse_number(text, &range->first) && range->first <= range->last;
    default:
        return *text != '-' && parse_range(text, '-', parse_number, range);
    }
}

static enum ear_column_id column_of(enum filter_kind kind)
{
    if (kind == FILTER_TIME)
        return EAR_COLUMN_TIME;
    if (kind == FILTER_MIN_LATENCY)
        return EAR_COLUMN_LATENCY;
    return column_definitions[column_named(filter_definitions[kind].name)].source;
}

static bool occurs(struct trace *trace, enum filter_kind kind, struct range range)
{
    const struct registry *threads = &trace->catalog.threads;
    for (size_t index = 0; kind == FILTER_THREAD && index < threads->entries.count; index++) {
        uint64_t id = *(const uint64_t *)threads->entries.items[index];
        if (range.first <= id && id <= range.last)
            return true;
    }
    struct selection selection = {0};
    selection_require_range(&selection, column_of(kind), range);
    bool found = any_sample_selected(trace, &selection);
    selection_free(&selection);
    return found;
}

static bool has_rank(const struct catalog *catalog, const struct place *place, const void *wanted)
{
    (void)catalog;
    const struct range *ranks = wanted;
    return place->rank != NOT_KNOWN && ranks->first <= place->rank && place->rank <= ranks->last;
}

static char *add_alternative(range_list *ranges, struct trace *trace, enum filter_kind kind,
                             const char *text)
{
    const struct filter_definition *definition = &filter_definitions[kind];
    bool found = false;
    if (kind < FILTER_THREAD) {
        struct name name = {column_named(definition->name), text};
        found = add_matching_ids(ranges, &trace->catalog, column_of(kind), has_name, &name);
    } else {
        struct range range;
        if (!parse_numeric(kind, text, &range))
            return xasprintf("bad %s '%s': expected %s (%s)", definition->name, text,
                             definition->argument, definition->help);
        if (kind == FILTER_RANK) {
            found = add_matching_ids(ranges, &trace->catalog, column_of(kind), has_rank, &range);
        } else {
            LIST_ADD(*ranges, range);
            found = kind > FILTER_RANK || (kind == FILTER_CORE && trace->summarized) ||
                    occurs(trace, kind, range);
        }
    }
    return found ? NULL : xasprintf("no %s '%s' in this trace", definition->name, text);
}

static char *add_alternatives(range_list *ranges, struct trace *trace, enum filter_kind kind,
                              const char *text)
{
    /* A C++ name can have commas of its own, so the whole text is tried first. */
    char *error = add_alternative(ranges, trace, kind, text);
    if (!error || !strchr(text, ','))
        return error;
    free(error);
    error = NULL;
    char *copy = xstrdup(text);
    for (char *rest = copy; rest && !error;)
        error = add_alternative(ranges, trace, kind, text_next_item(&rest, ","));
    free(copy);
    return error;
}

static char *compile_one(struct selection *selection, struct trace *trace, enum filter_kind kind,
                         const char *text)
{
    if (kind == FILTER_LOADS || kind == FILTER_STORES) {
        if (trace_is(trace, "access_kinds", "unknown"))
            return xstrdup("this trace does not tell loads from stores");
        selection_require_flag(selection, EAR_SAMPLE_STORE, kind == FILTER_STORES);
        return NULL;
    }
    if (kind == FILTER_MIN_LATENCY) {
        /* Dropping just the negative readings would bias every mean. */
        if (text_equal(text, "0"))
            return NULL;
        selection_require_flag(selection, EAR_SAMPLE_UNTIMED, false);
    }
    range_list ranges = {0};
    char *error = add_alternatives(&ranges, trace, kind, text);
    selection_require(selection, column_of(kind), ranges);
    return error;
}

char *filter_compile(const struct filter *filter, struct trace *trace, struct selection *selection)
{
    *selection = (struct selection){0};
    if (filter->texts[FILTER_LOADS] && filter->texts[FILTER_STORES])
        return xstrdup("the filters loads and stores exclude each other");
    char *error = NULL;
    for (enum filter_kind kind = 0; kind < FILTER_COUNT && !error; kind++)
        if (filter->texts[kind])
            error = compile_one(selection, trace, kind, filter->texts[kind]);
    if (error)
        selection_free(selection);
    return error;
}
