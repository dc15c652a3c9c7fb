/* SPDX-License-Identifier: GPL-3.0-or-later */
/* earview db add. The traces are read before the database is locked, so other jobs wait briefly. */
#include <err.h>
#include <inttypes.h>
#include <string.h>

#include "viewer/db/command.h"
#include "viewer/db/export.h"
#include "viewer/db/results.h"
#include "viewer/profile/meter.h"
#include "viewer/report/printer.h"
#include "viewer/support/numbering.h"
#include "viewer/support/progress.h"
#include "viewer/support/text.h"

struct new_run {
    struct run_results found;
    uint64_t id;
    const char *outcome;
};

struct adding {
    LIST(struct new_run) runs;
    struct trace counts;
    bool has_counts;
    text_list parameters; /* each a name, with its value after the end */
};

static const char *value_of(const char *parameter)
{
    return parameter + strlen(parameter) + 1;
}

static char *take_parameters(struct adding *adding, const struct arguments *arguments)
{
    static const char *const taken[] = {RUN_COLUMNS};
    adding->parameters = argument_list(arguments, DB_PARAM);
    for (size_t index = 0; index < adding->parameters.count; index++) {
        char *name = adding->parameters.items[index];
        char *sign = strchr(name, '=');
        if (!sign || sign == name || !sign[1])
            return xasprintf("--param takes NAME=VALUE,..., such as size=1000, not '%s'", name);
        *sign = '\0';
        for (size_t other = 0; other < ARRAY_SIZE(taken); other++)
            if (is_same_name(name, taken[other]))
                return xasprintf("every run has a column %s; give the parameter another name",
                                 name);
    }
    return NULL;
}

/* The ranks of a job are one run. Any other trace is a run of its own. */
static char *find_whether_job(bool *is_job, const char *const *paths, size_t count)
{
    struct numbering ranks = {0};
    char *error = NULL;
    for (size_t index = 0; count > 1 && index < count && !error; index++) {
        struct trace trace;
        if ((error = trace_open(&trace, paths[index])))
            break;
        uint64_t rank = catalog_number(&trace.catalog, "rank");
        if (trace.catalog.processes.entries.count == 1 && rank != NOT_KNOWN)
            numbering_is_new(&ranks, key_with(0, rank));
        trace_close(&trace);
    }
    *is_job = ranks.count > 1;
    if (!error && *is_job && ranks.count < count)
        error = xstrdup("these traces are not the ranks of one job; add one job at a time");
    numbering_free(&ranks);
    return error;
}

static char *check_run(const struct adding *adding, const struct run_results *run, const char *path)
{
    if (run->results.count == 0)
        return xasprintf("%s has no times of regions to store", path);
    if (adding->has_counts && run->program && !trace_is(&adding->counts, "program", run->program))
        return xasprintf("--counts takes a run of the same program, and %s is not of %s",
                         adding->counts.path, run->program);
    for (size_t index = 0; index < run->results.count; index++)
        if (text_list_find(&adding->parameters, run->results.items[index].name) != NO_COLUMN)
            return xasprintf("%s is a result of the run; give the parameter another name",
                             run->results.items[index].name);
    return NULL;
}

static char *read_run(struct adding *adding, const char *const *paths, size_t count,
                      const char *meter_path)
{
    struct trace trace;
    char *error = trace_open_all(&trace, paths, count);
    if (error)
        return error;
    stretch_list meter;
    error = meter_read(&meter, meter_path, &trace);
    struct new_run run = {
        .found = results_find(&trace, adding->has_counts ? &adding->counts : NULL, &meter)};
    LIST_ADD(adding->runs, run);
    free(meter.items);
    char *warning = trace_warning(&trace);
    if (warning)
        warnx("%s", warning);
    free(warning);
    if (trace_is(&trace, "engine", "exact"))
        warnx("the exact engine slowed this run; for true times, add a default run with this trace "
              "as --counts");
    trace_close(&trace);
    return error ? error : check_run(adding, &run.found, paths[0]);
}

/* Returns whether the run is new. */
static bool store_identity(struct database *db, struct new_run *run)
{
    const struct run_results *found = &run->found;
    sqlite3_stmt *old = DB_QUERY(db, "SELECT id FROM run WHERE uid = ?", text_value(found->uid));
    bool is_new = !db_next(db, old);
    if (is_new)
        DB_RUN(db,
               "INSERT INTO run VALUES (NULL, ?, ?, ?, ?, strftime('%Y-%m-%dT%H:%M:%SZ', ?, "
               "'unixepoch'), ?, 0)",
               text_value(found->uid), text_value(found->program), text_value(found->host),
               text_value(found->engine), integer_value(VALUE_ID, found->start_time),
               text_value(found->version));
    if (!db->error)
        run->id = (uint64_t)(is_new ? sqlite3_last_insert_rowid(db->handle)
                                    : sqlite3_column_int64(old, 0));
    return is_new;
}

static void store_parameters(struct database *db, const struct adding *adding,
                             const struct new_run *run)
{
    struct value id = integer_value(VALUE_ID, run->id);
    for (size_t index = 0; index < adding->parameters.count; index++) {
        const char *name = adding->parameters.items[index];
        sqlite3_stmt *other =
            DB_QUERY(db, "SELECT value FROM parameter WHERE run = ? AND name = ? AND value != ?",
                     id, text_value(name), text_value(value_of(name)));
        if (db_next(db, other))
            db_fail(db, xasprintf("run %" PRIu64
                                  " has %s=%s, not %s; to change that, remove the run first",
                                  run->id, name, sqlite3_column_text(other, 0), value_of(name)));
        DB_RUN(db, "INSERT OR IGNORE INTO parameter VALUES (?, ?, ?)", id, text_value(name),
               text_value(value_of(name)));
    }
    DB_RUN(db,
           "INSERT OR IGNORE INTO parameter VALUES (?1, '" THREADS_NAME
           "', ?2), (?1, '" PROCESSES_NAME "', ?3)",
           id, integer_value(VALUE_ID, run->found.threads),
           integer_value(VALUE_ID, run->found.processes));
}

/* A run that is there already keeps what it has, and gains what is new: exact counts, a meter's
   energy, or the end of a trace that was still being written. */
static void store_results(struct database *db, const struct new_run *run)
{
    struct value id = integer_value(VALUE_ID, run->id);
    bool was_whole = DB_RUN(db, "SELECT 1 FROM run WHERE id = ? AND complete", id);
    for (size_t index = 0; index < run->found.results.count; index++) {
        const struct stored_result *result = &run->found.results.items[index];
        DB_RUN(
            db,
            "INSERT INTO result VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (run, region, name) DO UPDATE"
            " SET value = excluded.value, evidence = excluded.evidence"
            " WHERE ? AND value != excluded.value",
            id, text_value(result->region), text_value(result->name),
            real_value(VALUE_REAL, result->value), text_value(result->evidence),
            integer_value(VALUE_BOOLEAN, result->is_counter),
            integer_value(VALUE_BOOLEAN, !was_whole || result->replaces));
    }
    if (was_whole)
        return;
    DB_RUN(db, "DELETE FROM call WHERE run = ?", id);
    for (size_t index = 0; index < run->found.calls.count; index++) {
        const struct stored_call *call = &run->found.calls.items[index];
        DB_RUN(db,
               "INSERT INTO call VALUES (?, ?, ?, ?, ?) ON CONFLICT (run, caller, callee) DO UPDATE"
               " SET calls = calls + excluded.calls, seconds = seconds + excluded.seconds",
               id, text_value(call->caller), text_value(call->callee),
               real_value(VALUE_REAL, call->calls), real_value(VALUE_REAL, call->seconds));
    }
    if (run->found.is_complete)
        DB_RUN(db, "UPDATE run SET complete = 1 WHERE id = ?", id);
}

static char *store(struct adding *adding, const struct arguments *arguments)
{
    struct database db;
    db_open(&db, arguments->operands[0], ACCESS_CREATE);
    for (size_t index = 0; index < adding->runs.count; index++) {
        struct new_run *run = &adding->runs.items[index];
        int changes = sqlite3_total_changes(db.handle);
        bool is_new = store_identity(&db, run);
        store_parameters(&db, adding, run);
        store_results(&db, run);
        run->outcome = is_new                                        ? "added"
                       : changes == sqlite3_total_changes(db.handle) ? "already there"
                                                                     : "updated";
    }
    char *error = db_close(&db);
    if (error)
        return error;
    struct printer printer = {.format = arguments->format, .out = stdout};
    printer_add_column(&printer, "run", NULL, NULL, true);
    printer_add_column(&printer, "outcome", NULL, NULL, false);
    for (size_t index = 0; index < adding->runs.count; index++) {
        printer_add(&printer, integer_value(VALUE_ID, adding->runs.items[index].id));
        printer_add(&printer, text_value(adding->runs.items[index].outcome));
    }
    printer_finish(&printer);
    return NULL;
}

static char *open_counts(struct adding *adding, const text_list *paths)
{
    char *error = trace_open_all(&adding->counts, (const char *const *)paths->items, paths->count);
    adding->has_counts = !error;
    if (!error && (!adding->counts.counted || !trace_is_complete(&adding->counts)))
        error = xasprintf("--counts takes a whole trace of EAR_ENGINE=exact, and %s is not one",
                          paths->items[0]);
    return error;
}

char *run_add(const struct arguments *arguments)
{
    struct adding adding = {0};
    const char *const *paths = (const char *const *)arguments->operands + 1;
    size_t count = arguments->operand_count - 1;
    bool is_job = false;
    char *error = take_parameters(&adding, arguments);
    error = error ? error : find_whether_job(&is_job, paths, count);
    size_t paths_per_run = is_job ? count : 1;
    if (!error && arguments->values[DB_COUNTS].count > 0)
        error = paths_per_run < count
                    ? xstrdup("--counts belongs to one run, and these traces are several")
                    : open_counts(&adding, &arguments->values[DB_COUNTS]);
    for (size_t index = 0; index < count && !error; index += paths_per_run) {
        progress_tell("reading the runs", (double)index / (double)count);
        error = read_run(&adding, paths + index, paths_per_run, argument_text(arguments, DB_METER));
    }
    error = error ? error : store(&adding, arguments);
    for (size_t index = 0; index < adding.runs.count; index++)
        results_free(&adding.runs.items[index].found);
    free(adding.runs.items);
    if (adding.has_counts)
        trace_close(&adding.counts);
    text_list_free(&adding.parameters);
    return error;
}
