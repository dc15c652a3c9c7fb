/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/report/views.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "viewer/query/curve.h"
#include "viewer/query/scan.h"
#include "viewer/query/sharing.h"
#include "viewer/report/printer.h"
#include "viewer/query/readable.h"
#include "viewer/report/sentences.h"
#include "viewer/query/line_bytes.h"

#define MATRIX_THREADS 32 /* more are listed in pairs */
#define DATA (COLUMN(OBJECT) | COLUMN(PROCESS))

struct viewing {
    struct trace *trace;
    const struct selection *selection;
    struct query query;
    struct cutoff cutoff;
    struct printer printer;
    size_t left_out;
    bool shown; /* something, other than through the printer */
};

static void add_key_columns(struct viewing *viewing)
{
    enum column columns[COLUMN_COUNT];
    size_t count = query_key_columns(&viewing->query, columns);
    for (size_t index = 0; index < count; index++)
        printer_add_known_column(&viewing->printer, viewing->trace, NULL, columns[index]);
}

static void add_keys(struct viewing *viewing, const struct place *place)
{
    enum column columns[COLUMN_COUNT];
    size_t count = query_key_columns(&viewing->query, columns);
    for (size_t index = 0; index < count; index++)
        printer_add(&viewing->printer, place_value(place, columns[index]));
}

static void add_number_column(struct viewing *viewing, const char *name, const char *evidence)
{
    printer_add_column(&viewing->printer, name, NULL, evidence, true);
}

static void add_integer(struct viewing *viewing, enum value_kind kind, uint64_t integer)
{
    printer_add(&viewing->printer, integer_value(kind, integer));
}

static void add_percent(struct viewing *viewing, double part, double whole)
{
    printer_add(&viewing->printer, real_value(VALUE_PERCENT, 100 * part / whole));
}

/* Counts what it leaves out. `listed` sums up the shares. */
static bool is_listed(struct viewing *viewing, size_t row, double part, double whole,
                      double *listed)
{
    double share = whole > 0 ? 100 * part / whole : 0;
    bool lists = cutoff_lists(viewing->cutoff, row, share, *listed);
    *listed += lists ? share : 0;
    viewing->left_out += !lists;
    return lists;
}

/* People get a column for each size, and programs a row. */
static void add_curve(struct viewing *viewing, const struct curve *curve, size_t points)
{
    bool wide = viewing->printer.format == FORMAT_TEXT;
    for (size_t point = 0; point < points; point++) {
        if (!wide || point == 0) {
            add_keys(viewing, &curve->place);
            add_integer(viewing, VALUE_COUNT, (uint64_t)fmin(fmax(curve->accesses, 0), 0x1p63));
        }
        if (!wide) {
            add_integer(viewing, VALUE_SIZE, CURVE_SIZE(point));
            printer_add(&viewing->printer, real_value(VALUE_ESTIMATE, curve->misses[point]));
        }
        add_percent(viewing, curve->misses[point], curve->accesses);
    }
}

static void show_curves(struct viewing *viewing)
{
    struct curves curves = curves_find(&viewing->query, viewing->trace, viewing->selection);
    add_key_columns(viewing);
    add_number_column(viewing, "accesses", "exact");
    if (viewing->printer.format == FORMAT_TEXT) {
        for (size_t point = 0; point < curves.points; point++)
            add_number_column(viewing, READABLE_INTEGER(VALUE_SIZE, CURVE_SIZE(point)), NULL);
        printer_can_spare(&viewing->printer, "size");
        for (size_t point = 0; point < curves.points; point += 2)
            printer_can_spare(&viewing->printer, READABLE_INTEGER(VALUE_SIZE, CURVE_SIZE(point)));
        printer_can_spare(&viewing->printer, "accesses");
    } else {
        add_number_column(viewing, "cache_size", NULL);
        add_number_column(viewing, "misses", NULL);
        add_number_column(viewing, "miss_ratio", NULL);
    }
    double misses = 0, listed = 0;
    for (size_t index = 0; index < curves.list.count; index++)
        misses += curves.list.items[index].misses[0];
    for (size_t index = 0; index < curves.list.count; index++)
        if (is_listed(viewing, index, curves.list.items[index].misses[0], misses, &listed))
            add_curve(viewing, &curves.list.items[index], curves.points);
    free(curves.list.items);
}

static void print_matrix(const sharing_list *pairs, uint64_t threads, bool written)
{
    uint64_t lines[MATRIX_THREADS][MATRIX_THREADS] = {{0}};
    for (size_t index = 0; index < pairs->count; index++) {
        const struct sharing *pair = &pairs->items[index];
        lines[pair->place.thread][pair->other_thread] =
            lines[pair->other_thread][pair->place.thread] =
                written ? pair->written_lines : pair->lines;
    }
    struct printer printer = {.format = FORMAT_TEXT, .out = stdout};
    printer_add_column(&printer, "thread", NULL, NULL, true);
    for (uint64_t column = 0; column < threads; column++)
        printer_add_column(&printer, READABLE_INTEGER(VALUE_ID, column), NULL, NULL, true);
    for (uint64_t row = 0; row < threads; row++) {
        printer_add(&printer, integer_value(VALUE_ID, row));
        for (uint64_t column = 0; column < threads; column++)
            printer_add(&printer,
                        integer_value(VALUE_COUNT, row == column ? NOT_KNOWN : lines[row][column]));
    }
    printer_finish(&printer);
}

/* Returns whether the pairs could be shown that way. */
static bool print_matrices(const struct viewing *viewing, const sharing_list *pairs)
{
    uint64_t last = 0;
    for (size_t index = 0; index < pairs->count; index++)
        last = MAX(last, MAX(pairs->items[index].place.thread, pairs->items[index].other_thread));
    /* Under a filter of threads, the pairs that it leaves out would read as 0. */
    if (viewing->printer.format != FORMAT_TEXT || viewing->query.key_count > 0 ||
        pairs->count == 0 || last >= MATRIX_THREADS ||
        selection_columns(viewing->selection) & COLUMN(THREAD))
        return false;
    print_matrix(pairs, last + 1, false);
    puts("\nThose of them that either thread wrote:");
    print_matrix(pairs, last + 1, true);
    return true;
}

static void show_sharing(struct viewing *viewing)
{
    sharing_list pairs = find_sharing(&viewing->query, viewing->trace, viewing->selection);
    add_key_columns(viewing);
    add_number_column(viewing, "thread", NULL);
    add_number_column(viewing, "other_thread", NULL);
    add_number_column(viewing, "lines", "exact");
    add_number_column(viewing, "written_lines", "exact");
    double lines = 0, listed = 0;
    for (size_t index = 0; index < pairs.count; index++)
        lines += (double)pairs.items[index].lines;
    bool done = print_matrices(viewing, &pairs);
    for (size_t index = 0; !done && index < pairs.count; index++) {
        const struct sharing *pair = &pairs.items[index];
        if (!is_listed(viewing, index, (double)pair->lines, lines, &listed))
            continue;
        add_keys(viewing, &pair->place);
        add_integer(viewing, VALUE_ID, pair->place.thread);
        add_integer(viewing, VALUE_ID, pair->other_thread);
        add_integer(viewing, VALUE_COUNT, pair->lines);
        add_integer(viewing, VALUE_COUNT, pair->written_lines);
    }
    viewing->shown = pairs.count > 0;
    free(pairs.items);
}

/* Such as "0..7 16..23", for the caller to free. A spreadsheet would take 0-7 for a date. */
static char *describe_bytes(uint64_t parts, uint64_t line_size)
{
    char *text = xstrdup("");
    for (uint64_t first = 0, end = 0; first < LINE_PARTS; first = end + 1) {
        for (end = first; end < LINE_PARTS && parts >> end & 1;)
            end++;
        if (end == first)
            continue;
        char *longer =
            xasprintf("%s%s%" PRIu64 "..%" PRIu64, text, *text ? " " : "",
                      first * line_size / LINE_PARTS, (end * line_size - 1) / LINE_PARTS);
        free(text);
        text = longer;
    }
    return text;
}

static void add_contention(struct viewing *viewing, const struct contention *row)
{
    uint64_t line_size = catalog_number(&viewing->trace->catalog, "line_size");
    char *bytes = describe_bytes(row->bytes, line_size == NOT_KNOWN ? LINE_PARTS : line_size);
    add_integer(viewing, VALUE_ADDRESS, row->place.address);
    printer_add(&viewing->printer, text_value(row->overlapping ? "true sharing" : "false sharing"));
    add_keys(viewing, &row->place);
    printer_add(&viewing->printer, text_value(row->store ? "store" : "load"));
    printer_add(&viewing->printer, text_value(bytes));
    add_integer(viewing, VALUE_COUNT, row->accesses);
    add_integer(viewing, VALUE_ID, row->epoch);
    add_integer(viewing, VALUE_COUNT, row->epochs);
    free(bytes);
}

static void show_contention(struct viewing *viewing)
{
    contention_list rows = find_contention(viewing->trace, viewing->selection);
    add_number_column(viewing, "address", NULL);
    printer_add_column(&viewing->printer, "contention", NULL, NULL, false);
    add_key_columns(viewing);
    printer_add_column(&viewing->printer, "kind", NULL, NULL, false);
    printer_add_column(&viewing->printer, "bytes", NULL, "exact", false);
    add_number_column(viewing, "accesses", "exact");
    add_number_column(viewing, "epoch", NULL);
    add_number_column(viewing, "epochs", "exact");
    static const char *const spare[] = {"size", "epoch", "epochs", "origin", "address"};
    for (size_t index = 0; index < ARRAY_SIZE(spare); index++)
        printer_can_spare(&viewing->printer, spare[index]);
    double accesses = 0, listed = 0;
    for (size_t index = 0; index < rows.count; index++)
        accesses += (double)rows.items[index].accesses;
    bool lists = true;
    for (size_t index = 0; index < rows.count; index++) {
        const struct contention *row = &rows.items[index];
        if (index == 0 || !is_same_line(&row->place, &row[-1].place))
            lists = is_listed(viewing, index, (double)row->line_accesses, accesses, &listed);
        else
            viewing->left_out += !lists;
        if (lists)
            add_contention(viewing, row);
    }
    free(rows.items);
}

static void show_first_touches(struct viewing *viewing)
{
    first_touch_list touches =
        find_first_touches(&viewing->query, viewing->trace, viewing->selection);
    uint64_t page_size = catalog_number(&viewing->trace->catalog, "page_size");
    add_key_columns(viewing);
    add_number_column(viewing, "pages", "exact");
    add_number_column(viewing, "bytes", "exact");
    add_number_column(viewing, "share", "exact");
    double bytes = 0, listed = 0;
    for (size_t index = 0; index < touches.count; index++)
        bytes += (double)touches.items[index].bytes;
    for (size_t index = 0; index < touches.count; index++) {
        const struct first_touch *touch = &touches.items[index];
        if (!is_listed(viewing, index, (double)touch->bytes, bytes, &listed))
            continue;
        add_keys(viewing, &touch->place);
        add_integer(viewing, VALUE_COUNT,
                    page_size && page_size != NOT_KNOWN ? (touch->bytes - 1) / page_size + 1
                                                        : NOT_KNOWN);
        add_integer(viewing, VALUE_SIZE, touch->bytes);
        add_percent(viewing, (double)touch->bytes, bytes);
    }
    free(touches.items);
}

static const struct view_definition {
    void (*show)(struct viewing *viewing);
    const char *title, *emptiness;
    column_set keys, conditions; /* that it can follow */
    size_t key_count;
    enum column usual_keys[3];
} definitions[] = {
    [REPORT_CURVE] =
        {show_curves,
         "The share of accesses that miss in a thread's own cache of each size (estimated):",
         "No accesses match.",
         SUM_KEYS,
         SUM_KEYS | COLUMN(FLAGS),
         1,
         {KEY_OBJECT}},
    [REPORT_SHARING] = {show_sharing,
                        "Cache lines that both threads touched (exact):",
                        "No line was touched by two threads.",
                        DATA,
                        DATA | COLUMN(THREAD),
                        0,
                        {0}},
    [REPORT_CONTENTION] =
        {show_contention,
         "Lines that one thread wrote and another touched, each in its worst epoch:",
         "No line was contended.",
         SUM_KEYS,
         SUM_KEYS | COLUMN(FLAGS) | COLUMN(ADDRESS),
         3,
         {KEY_OBJECT, KEY_THREAD, KEY_LINE}},
    [REPORT_FIRST_TOUCH] = {show_first_touches,
                            "Memory by what touched it first:",
                            "No pages match.",
                            SUM_KEYS,
                            SUM_KEYS | COLUMN(ADDRESS),
                            2,
                            {KEY_OBJECT, KEY_THREAD}},
};

static char *check_view(const struct view_definition *view, const struct trace *trace,
                        const struct options *options, const struct selection *selection)
{
    if (!trace_is(trace, "engine", "exact"))
        return xstrdup("this view needs a trace recorded with EAR_ENGINE=exact");
    if (!trace->concluded && trace->samples > 0)
        return xstrdup("this view needs tables that only a run with a normal end writes");
    if (options->sort != COLUMN_COUNT || options->measure_count || options->has_buckets ||
        options->bin_count || options->query.bins.size || options->query.time_bins.size)
        return xstrdup("this view has its own columns and order, and no bins or buckets");
    for (size_t index = 0; options->has_keys && index < options->query.key_count; index++) {
        const struct column_definition *key = &column_definitions[options->query.keys[index]];
        if (!(view->keys & COLUMN_SET(key->source)))
            return xasprintf("this view cannot be grouped by %s", key->name);
    }
    if (!(selection_columns(selection) & ~view->conditions))
        return NULL;
    char *filters = filter_describe(&options->filter);
    return reconcat(filters, "this view cannot follow all of the filters ", filters, NULL);
}

char *report_view(struct trace *trace, const struct options *options,
                  const struct selection *selection)
{
    const struct view_definition *view = &definitions[options->view];
    char *error = check_view(view, trace, options, selection);
    if (error)
        return error;
    struct viewing viewing = {.trace = trace,
                              .selection = selection,
                              .query = options->query,
                              .cutoff = cutoff_of(options, true),
                              .printer = {.format = options->format, .out = stdout}};
    if (!options->has_keys) {
        viewing.query.key_count = view->key_count;
        memcpy(viewing.query.keys, view->usual_keys, sizeof view->usual_keys);
        if (options->view == REPORT_CONTENTION && trace->catalog.processes.entries.count > 1)
            viewing.query.keys[viewing.query.key_count++] = KEY_RANK;
    }
    bool text = options->format == FORMAT_TEXT;
    if (text) {
        print_opening(trace, &options->filter, NOT_KNOWN);
        puts(view->title);
    }
    view->show(&viewing);
    bool shown = viewing.shown || viewing.printer.rows > 0;
    printer_finish(&viewing.printer);
    if (text && viewing.left_out > 0)
        printf("%zu more row%s; --cutoff 0 lists all.\n", viewing.left_out,
               plural(viewing.left_out));
    else if (text && !shown)
        puts(view->emptiness);
    return NULL;
}
