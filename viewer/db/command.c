/* SPDX-License-Identifier: GPL-3.0-or-later */
/* earview db: add, list, show, export and remove. */
#include "viewer/db/command.h"

#include <math.h>

#include "viewer/data/number.h"
#include "viewer/db/export.h"
#include "viewer/report/command.h"
#include "viewer/report/printer.h"
#include "viewer/support/text.h"

/* `numeric` has a bit for each column of numbers. */
static void print_rows(struct database *db, sqlite3_stmt *rows, unsigned numeric,
                       enum format format)
{
    if (db->error)
        return;
    struct printer printer = {.format = format, .out = stdout};
    int columns = sqlite3_column_count(rows);
    for (int column = 0; column < columns; column++)
        printer_add_column(&printer, sqlite3_column_name(rows, column), NULL, NULL,
                           numeric >> column & 1);
    while (db_next(db, rows))
        for (int column = 0; column < columns; column++) {
            int type = sqlite3_column_type(rows, column);
            char *text = db_text(rows, column);
            printer_add(&printer, type == SQLITE_FLOAT || type == SQLITE_INTEGER
                                      ? real_value(VALUE_REAL, sqlite3_column_double(rows, column))
                                      : text_value(text));
            free(text);
        }
    printer_finish(&printer);
}

#define RUNS                                                                                       \
    "SELECT id AS run, program, host, engine, started,"                                            \
    " (SELECT value FROM result WHERE run = id AND region = '' AND name = '" RUNTIME_NAME          \
    "') AS " RUNTIME_NAME ","                                                                      \
    " (SELECT group_concat(name || '=' || value, ' ') FROM parameter WHERE run = id) AS "          \
    "parameters"                                                                                   \
    " FROM run WHERE (?1 IS NULL OR program = ?1) AND (?2 IS NULL OR id = ?2) ORDER BY id"
#define RUNS_NUMERIC (1 << 0 | 1 << 5)

static char *run_list(const struct arguments *arguments)
{
    struct database db;
    db_open(&db, arguments->operands[0], ACCESS_READ);
    print_rows(
        &db,
        DB_QUERY(&db, RUNS, text_value(argument_text(arguments, DB_PROGRAM)), text_value(NULL)),
        RUNS_NUMERIC, arguments->format);
    return db_close(&db);
}

static struct value find_run(struct database *db, const char *text)
{
    uint64_t id = 0;
    if (!parse_number(text, &id) ||
        !DB_RUN(db, "SELECT 1 FROM run WHERE id = ?", integer_value(VALUE_ID, id)))
        db_fail(db, xasprintf("there is no run %s; 'earview db list' gives their numbers", text));
    return integer_value(VALUE_ID, id);
}

static char *run_show(const struct arguments *arguments)
{
    struct database db;
    db_open(&db, arguments->operands[0], ACCESS_READ);
    struct value id = find_run(&db, arguments->operands[1]);
    bool is_text = arguments->format == FORMAT_TEXT && !db.error;
    if (is_text) {
        print_rows(&db, DB_QUERY(&db, RUNS, text_value(NULL), id), RUNS_NUMERIC, FORMAT_TEXT);
        putchar('\n');
        print_rows(
            &db,
            DB_QUERY(&db,
                     "SELECT caller, callee, calls, seconds FROM call WHERE run = ? ORDER BY rowid",
                     id),
            1 << 2 | 1 << 3, FORMAT_TEXT);
        putchar('\n');
    }
    print_rows(
        &db,
        DB_QUERY(
            &db,
            "SELECT region, name, value, evidence FROM result WHERE run = ? ORDER BY region, rowid",
            id),
        1 << 2, arguments->format);
    return db_close(&db);
}

static char *run_remove(const struct arguments *arguments)
{
    struct database db;
    db_open(&db, arguments->operands[0], ACCESS_CHANGE);
    for (size_t index = 1; index < arguments->operand_count; index++)
        DB_RUN(&db, "DELETE FROM run WHERE id = ?", find_run(&db, arguments->operands[index]));
    return db_close(&db);
}

/* A parameter stays as it was typed, so version 1.10 is not 1.1. */
static struct value cell_value(const char *cell, bool is_parameter)
{
    double number = number_from(cell, '.');
    char written[32];
    if (is_parameter)
        snprintf(written, sizeof written, "%.15g", number);
    if (isnan(number) || (is_parameter && !text_equal(written, cell)))
        return text_value(*cell ? cell : NULL);
    return number >= 0 && number < 0x1p53 && number == floor(number)
               ? integer_value(VALUE_ID, (uint64_t)number)
               : real_value(VALUE_REAL, number);
}

static void print_table(const struct stored_runs *stored, enum format format)
{
    const struct dataset *data = &stored->data;
    struct printer printer = {.format = format, .out = stdout};
    bool *is_parameter = XNEWVEC(bool, data->names.count);
    for (size_t column = 0; column < data->names.count; column++) {
        const char *name = data->names.items[column];
        printer_add_column(&printer, name, NULL, NULL, false);
        is_parameter[column] = text_list_find(&stored->parameters, name) != NO_COLUMN;
    }
    for (size_t record = 0; record < data->records.count; record++)
        for (size_t column = 0; column < data->names.count; column++)
            printer_add(&printer,
                        cell_value(dataset_cell(data, record, column), is_parameter[column]));
    printer_finish(&printer);
    free(is_parameter);
}

static char *run_export(const struct arguments *arguments)
{
    struct stored_runs stored;
    char *error = db_export(&stored, arguments->operands[0],
                            (struct scope_choice){argument_text(arguments, DB_PROGRAM),
                                                  argument_text(arguments, DB_REGION),
                                                  argument_text(arguments, DB_FUNCTION)});
    if (!error)
        print_table(&stored, arguments->format == FORMAT_JSON ? FORMAT_JSON : FORMAT_CSV);
    stored_runs_free(&stored);
    return error;
}

static const struct filter_definition options[DB_OPTION_COUNT] = {
    [DB_PARAM] = {"param", "NAME=VALUE,...", "the run's parameters, such as size=1000"},
    [DB_METER] = {"meter", "FILE", "take power from this meter's log"},
    [DB_COUNTS] = {"counts", "TRACE", "take accesses and misses from this exact trace"},
    [DB_PROGRAM] = {"program", "NAME", "only the runs of this program"},
    [DB_REGION] = {"region", "NAME", "this region, instead of all together"},
    [DB_FUNCTION] = {"function", "NAME", "or this function"},
};

static const struct subcommand subcommands[] = {
    {"add", "DATABASE TRACE...", "Store runs; the ranks of a job are one run.", 2, SIZE_MAX,
     1 << DB_PARAM | 1 << DB_METER | 1 << DB_COUNTS, run_add},
    {"list", "DATABASE", "List the runs.", 1, 1, 1 << DB_PROGRAM, run_list},
    {"show", "DATABASE RUN", "Show all that is stored of one run.", 2, 2, 0, run_show},
    {"export", "DATABASE", "Print a row of CSV for each run.", 1, 1,
     1 << DB_PROGRAM | 1 << DB_REGION | 1 << DB_FUNCTION, run_export},
    {"remove", "DATABASE RUN...", "Remove runs.", 2, SIZE_MAX, 0, run_remove},
};

static char *run_db(int argc, char **argv)
{
    return family_run(&(struct family){subcommands, ARRAY_SIZE(subcommands), options,
                                       ARRAY_SIZE(options), db_command.summary},
                      argc, argv);
}

const struct command db_command = {
    .name = "db", .summary = "Keep runs in a database, to model them.", .run_family = run_db};
