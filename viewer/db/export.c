/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/db/export.h"

#include <string.h>

#include "viewer/support/progress.h"
#include "viewer/support/text.h"

static const char *keep_text(struct dataset *data, sqlite3_stmt *rows, int column)
{
    const char *text = (const char *)sqlite3_column_text(rows, column);
    return text ? dataset_keep(data, text, strlen(text)) : "";
}

/* `rows` have a name, a value, and whether the name belongs in `kind`. Most runs have the same
   names in the same order. */
static void add_cells(struct dataset *data, text_list *kind, cell_list *cells, struct database *db,
                      sqlite3_stmt *rows)
{
    for (size_t column = cells->count; db_next(db, rows); column++) {
        if (column >= data->names.count ||
            !text_equal((const char *)sqlite3_column_text(rows, 0), data->names.items[column])) {
            const char *name = keep_text(data, rows, 0);
            column = dataset_find(data, name);
            if (column == NO_COLUMN) {
                column = data->names.count;
                LIST_ADD(data->names, xstrdup(name));
                if (sqlite3_column_int(rows, 2))
                    LIST_ADD(*kind, xstrdup(name));
            }
        }
        while (cells->count <= column)
            LIST_ADD(*cells, NULL);
        cells->items[column] = keep_text(data, rows, 1);
    }
}

static void explain_emptiness(struct database *db, const char *region, const char *program)
{
    sqlite3_stmt *names = db_query(db,
                                   "SELECT (SELECT group_concat(DISTINCT program) FROM run), "
                                   "group_concat(DISTINCT region) FROM result WHERE region != ''",
                                   NULL);
    if (!db_next(db, names))
        return;
    const char *programs = (const char *)sqlite3_column_text(names, 0),
               *regions = (const char *)sqlite3_column_text(names, 1);
    db_fail(db, xasprintf("no run has that %s; the programs are %.300s, and the regions %.300s",
                          !*region  ? "program"
                          : program ? "program and region"
                                    : "region or function",
                          programs ? programs : "none", regions ? regions : "none"));
}

char *db_export(struct stored_runs *stored, const char *path, struct scope_choice scope)
{
    static const char *const run_columns[] = {RUN_COLUMNS};
    struct dataset *data = &stored->data;
    *stored = (struct stored_runs){0};
    *data = (struct dataset){.path = path, .record_noun = "run", .decimal_mark = '.'};
    if (scope.region && scope.function)
        return xstrdup("give --region or --function, not both");
    for (size_t index = 0; index < ARRAY_SIZE(run_columns); index++)
        LIST_ADD(data->names, xstrdup(run_columns[index]));
    char *region = scope.function
                       ? concat(scope.function, strchr(scope.function, '(') ? "" : "()", NULL)
                       : xstrdup(scope.region ? scope.region : "");
    const struct value choice[] = {text_value(scope.program), text_value(region)};

    struct database db;
    db_open(&db, path, ACCESS_READ);
    sqlite3_stmt *runs = db_query(
        &db,
        "SELECT id, program, host, engine, started FROM run WHERE (?1 IS NULL OR program = ?1)"
        " AND EXISTS (SELECT 1 FROM result WHERE run = id AND region = ?2) ORDER BY id",
        choice);
    cell_list cells = {0};
    progress_tell("reading the runs", PROGRESS_UNKNOWN);
    while (db_next(&db, runs)) {
        for (size_t index = 0; index < ARRAY_SIZE(run_columns); index++)
            LIST_ADD(cells, keep_text(data, runs, (int)index));
        struct value id = integer_value(VALUE_ID, (uint64_t)sqlite3_column_int64(runs, 0));
        add_cells(
            data, &stored->parameters, &cells, &db,
            DB_QUERY(&db, "SELECT name, value, 1 FROM parameter WHERE run = ? ORDER BY rowid", id));
        add_cells(data, &stored->counters, &cells, &db,
                  DB_QUERY(&db,
                           "SELECT name, CASE value WHEN CAST(value AS INT) THEN CAST(value AS INT)"
                           " ELSE value END, is_counter FROM result WHERE run = ? AND region = ?"
                           " ORDER BY rowid",
                           id, choice[1]));
        dataset_add_record(data, id.integer, &cells);
    }
    free(cells.items);
    if (data->records.count == 0 && (*region || scope.program))
        explain_emptiness(&db, region, scope.program);
    free(region);
    return db_close(&db);
}

void stored_runs_free(struct stored_runs *stored)
{
    dataset_free(&stored->data);
    text_list_free(&stored->parameters);
    text_list_free(&stored->counters);
}
