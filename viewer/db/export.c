/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/db/export.h"

#include <string.h>

#include "viewer/support/text.h"

#define CHOSEN_RUNS                                                                                \
    "WITH chosen AS (SELECT * FROM run WHERE (?1 IS NULL OR program = ?1)"                         \
    " AND EXISTS (SELECT 1 FROM result WHERE run = id AND region = ?2)) "

static void set_cell(struct dataset *data, struct record *record, const char *name, char *text)
{
    size_t column = dataset_find(data, name);
    if (column == NO_COLUMN) {
        column = data->names.count;
        LIST_ADD(data->names, xstrdup(name));
    }
    while (record->cells.count <= column)
        LIST_ADD(record->cells, NULL);
    free(record->cells.items[column]);
    record->cells.items[column] = text;
}

static void add_cells(struct dataset *data, struct record *record, struct database *db,
                      sqlite3_stmt *rows)
{
    while (db_next(db, rows)) {
        char *name = db_text(rows, 0);
        set_cell(data, record, name ? name : "", db_text(rows, 1));
        free(name);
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

char *db_export(struct dataset *data, text_list *counters, const char *path,
                struct scope_choice scope)
{
    static const char *const run_columns[] = {RUN_COLUMNS};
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
        &db, CHOSEN_RUNS "SELECT id, program, host, engine, started FROM chosen ORDER BY id",
        choice);
    while (db_next(&db, runs)) {
        struct record record = {.line = (size_t)sqlite3_column_int64(runs, 0)};
        for (size_t index = 0; index < ARRAY_SIZE(run_columns); index++)
            LIST_ADD(record.cells, db_text(runs, (int)index));
        struct value id = integer_value(VALUE_ID, record.line);
        add_cells(
            data, &record, &db,
            DB_QUERY(&db, "SELECT name, value FROM parameter WHERE run = ? ORDER BY rowid", id));
        add_cells(data, &record, &db,
                  DB_QUERY(&db,
                           "SELECT name, printf('%.15g', value) FROM result WHERE run = ? AND "
                           "region = ? ORDER BY rowid",
                           id, choice[1]));
        LIST_ADD(data->records, record);
    }
    if (data->records.count == 0 && (*region || scope.program))
        explain_emptiness(&db, region, scope.program);
    sqlite3_stmt *names =
        db_query(&db,
                 CHOSEN_RUNS
                 "SELECT name FROM result JOIN chosen ON run = id WHERE region = ?2 AND is_counter"
                 " GROUP BY name HAVING 2 * count(*) > (SELECT count(*) FROM chosen) ORDER BY "
                 "min(result.rowid)",
                 choice);
    while (counters && db_next(&db, names))
        LIST_ADD(*counters, db_text(names, 0));
    free(region);
    return db_close(&db);
}
