/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The page's tables. A cell is its text, or its text and the number that it sorts by. */
#include "viewer/chart/buckets.h"
#include "viewer/html/parts.h"
#include "viewer/query/readable.h"

#define MOST_ROWS 1000

static json_t *cell_json(struct value value)
{
    if (value.kind == VALUE_UNKNOWN || value.kind == VALUE_TEXT)
        return readable_json(value);
    return json_pack("[of]", readable_json(value), value_number(value));
}

static json_t *column_json(const struct result *result, enum column column)
{
    const char *name =
        measure_name(result->trace, column == MEASURE_SHARE ? result->ranking : column);
    char *title = xstrdup(column == MEASURE_SHARE ? "share of " : "");
    title = reconcat(title, title, name, NULL);
    if (column == MEASURE_LATENCY)
        title = reconcat(title, title, " (", latency_unit(result->trace), ")", NULL);
    return json_pack("{soss?sbsb}", "title", own_text_json(title), "evidence",
                     result_evidence(result, column), "numeric", column_is_numeric(column), "bar",
                     column == MEASURE_SHARE);
}

json_t *result_json(const struct page *page, const char *title, struct result *result,
                    enum column weight, size_t limit)
{
    enum column key = result->query.keys[0];
    weigh(result, weight);
    result_sort(result, column_is_numeric(key) ? key : result->ranking, false);
    weigh(result, weight);

    enum column columns[2 * COLUMN_COUNT];
    size_t count = query_key_columns(&result->query, columns);
    columns[count++] = MEASURE_SHARE;
    struct measures measures = measures_of(result);
    for (size_t index = 0; index < measures.count; index++) {
        columns[count++] = measures.items[index];
        if (measures.items[index] == MEASURE_ACCESSES &&
            result_total(result, MEASURE_STORES).kind != VALUE_UNKNOWN)
            columns[count++] = MEASURE_STORES;
    }
    json_t *headings = json_array();
    for (size_t index = 0; index < count; index++)
        json_array_append_new(headings, column_json(result, columns[index]));

    json_t *rows = json_array();
    bool by_object = query_has_key(&result->query, KEY_OBJECT);
    for (size_t item = 0; item < MIN(result->rows.count, limit); item++) {
        const struct row *row = &result->rows.items[item];
        json_t *cells = json_array();
        for (size_t index = 0; index < count; index++)
            json_array_append_new(cells, cell_json(result_value(result, row, columns[index])));
        json_array_append_new(rows,
                              json_pack("{soso}", "cells", cells, "panel",
                                        by_object ? panel_number(page, &row->place) : json_null()));
    }
    return json_pack("{sssososI}", "title", title, "columns", headings, "rows", rows, "total",
                     (json_int_t)result->rows.count);
}

json_t *tables_json(struct page *page)
{
    static const struct {
        const char *title;
        enum column key;
        bool always; /* or only if it has several rows */
    } tables[] = {{"Objects", KEY_OBJECT, true},     {"Source lines", KEY_LINE, true},
                  {"Functions", KEY_FUNCTION, true}, {"Fields", KEY_FIELD, false},
                  {"Threads", KEY_THREAD, true},     {"Regions", KEY_REGION, true},
                  {"Ranks", KEY_RANK, false},        {"Kinds of memory", KEY_MEMORY, false}};
    json_t *list = json_array();
    for (size_t index = 0; index < ARRAY_SIZE(tables); index++) {
        struct query query = {.key_count = 1, .keys = {tables[index].key}};
        struct result result = query_run(&query, page->trace, page->selection);
        if (result.rows.count > !tables[index].always)
            json_array_append_new(
                list, result_json(page, tables[index].title, &result, WEIGHT_COST, MOST_ROWS));
        result_free(&result);
    }
    return list;
}

json_t *latency_json(struct page *page)
{
    if (!(page->trace->sample_columns & COLUMN(LATENCY)))
        return json_null();
    struct query query = {.key_count = 1,
                          .keys = {KEY_BUCKET},
                          .buckets = latency_buckets(page->trace),
                          .find_objects = true};
    struct result result = query_run(&query, page->trace, page->selection);
    result_sort(&result, KEY_BUCKET, false);
    json_t *rows = json_array();
    for (size_t index = 0; index < result.rows.count; index++) {
        const struct row *row = &result.rows.items[index];
        if (row->place.latency == NOT_KNOWN)
            continue;
        double share = 100 * row->totals.timed_accesses / result.totals.timed_accesses;
        json_array_append_new(
            rows,
            json_pack("{s[[of]ooos]}", "cells",
                      own_text_json(describe_bucket(bucket_of(&query.buckets, row->place.latency))),
                      (double)row->place.latency, cell_json(real_value(VALUE_PERCENT, share)),
                      cell_json(result_value(&result, row, MEASURE_LATENCY_SHARE)),
                      cell_json(result_value(&result, row, MEASURE_SAMPLES)),
                      row->place.object->name));
    }
    json_t *columns =
        json_pack("[o{sssssbsb}{sssssbsb}o{ss}]", column_json(&result, MEASURE_LATENCY), "title",
                  "share of accesses", "evidence", "estimated", "numeric", true, "bar", true,
                  "title", "share of latency sum", "evidence", "estimated", "numeric", true, "bar",
                  true, column_json(&result, MEASURE_SAMPLES), "title", "costliest object");
    result_free(&result);
    return json_pack("{soso}", "columns", columns, "rows", rows);
}
