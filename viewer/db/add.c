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
    struct trace trace;
    struct run_results found;
    uint64_t id;
    const char *outcome;
};

struct adding {
    LIST(struct new_run *) runs;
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

static char *open_run(struct adding *adding, const char *const *paths, size_t count)
{
    struct new_run *run = XCNEW(struct new_run);
    char *error = trace_open_all(&run->trace, paths, count);
    if (error)
        free(run);
    else
        LIST_ADD(adding->runs, run);
    return error;
}

static void close_runs(struct adding *adding)
{
    for (; adding->runs.count > 0; adding->runs.count--) {
        struct new_run *run = adding->runs.items[adding->runs.count - 1];
        trace_close(&run->trace);
        free(run->found.results.items);
        free(run->found.calls.items);
        free(run);
    }
}

/* The ranks of a job are one run. Any other trace is a run of its own. */
static char *open_runs(struct adding *adding, const char *const *paths, size_t count)
{
    struct numbering ranks = {0};
    char *error = NULL;
    for (size_t index = 0; index < count && !error; index++) {
        error = open_run(adding, paths + index, 1);
        struct trace *trace = error ? NULL : &adding->runs.items[index]->trace;
        if (trace && trace->catalog.processes.entries.count == 1 &&
            catalog_number(&trace->catalog, "rank") != NOT_KNOWN)
            numbering_is_new(&ranks, key_with(0, catalog_number(&trace->catalog, "rank")));
        if (trace)
            trace_file_release(trace->files.items[0]);
    }
    size_t rank_count = ranks.count;
    numbering_free(&ranks);
    if (error || rank_count < 2)
        return error;
    close_runs(adding);
    return rank_count == count
               ? open_run(adding, paths, count)
               : xstrdup("these traces are not the ranks of one job; add one job at a time");
}

static char *find_results(struct adding *adding, struct new_run *run,
                          const struct arguments *arguments)
{
    struct trace *trace = &run->trace;
    stretch_list meter;
    char *error = meter_read(&meter, argument_text(arguments, DB_METER), trace);
    results_add_profile(&run->found, trace, &meter);
    free(meter.items);
    if (!error && run->found.results.count == 0)
        return xasprintf("%s has no times of regions to store", trace->path);
    results_add_accesses(&run->found, adding->has_counts ? &adding->counts : trace,
                         adding->has_counts);
    for (size_t index = 0; !error && index < run->found.results.count; index++)
        for (size_t parameter = 0; parameter < adding->parameters.count && !error; parameter++)
            if (is_same_name(adding->parameters.items[parameter],
                             run->found.results.items[index].name))
                error = xasprintf("%s is a result of the run; give the parameter another name",
                                  adding->parameters.items[parameter]);
    char *warning = trace_warning(trace);
    if (warning)
        warnx("%s", warning);
    free(warning);
    if (trace_is(trace, "engine", "exact"))
        warnx("the exact engine slowed this run; for true times, add a default run with this trace "
              "as --counts");
    trace_file_release(trace->files.items[0]);
    return error;
}

/* Returns whether the run is new. */
static bool store_identity(struct database *db, struct new_run *run)
{
    const struct catalog *catalog = &run->trace.catalog;
    uint8_t id[TRACE_ID_SIZE];
    char uid[2 * sizeof id + 1];
    trace_id(&run->trace, id);
    for (size_t byte = 0; byte < sizeof id; byte++)
        snprintf(uid + 2 * byte, 3, "%02x", id[byte]);
    sqlite3_stmt *old = DB_QUERY(db, "SELECT id FROM run WHERE uid = ?", text_value(uid));
    bool is_new = !db_next(db, old);
    if (is_new)
        DB_RUN(db,
               "INSERT INTO run VALUES (NULL, ?, ?, ?, ?, strftime('%Y-%m-%dT%H:%M:%SZ', ?, "
               "'unixepoch'), ?, 0)",
               text_value(uid), text_value(catalog_setting(catalog, "program")),
               text_value(catalog_setting(catalog, "host")),
               text_value(catalog_setting(catalog, "engine")),
               integer_value(VALUE_ID, catalog_number(catalog, "start_time")),
               text_value(catalog_setting(catalog, "version")));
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
    const struct catalog *catalog = &run->trace.catalog;
    uint64_t processes = MAX(catalog->processes.entries.count, 1);
    DB_RUN(db,
           "INSERT OR IGNORE INTO parameter VALUES (?1, '" THREADS_NAME
           "', ?2), (?1, '" PROCESSES_NAME "', ?3)",
           id, integer_value(VALUE_ID, catalog->thread_count / processes),
           integer_value(VALUE_ID, processes));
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
    if (trace_is_complete(&run->trace))
        DB_RUN(db, "UPDATE run SET complete = 1 WHERE id = ?", id);
}

static char *store(struct adding *adding, const struct arguments *arguments)
{
    struct database db;
    db_open(&db, arguments->operands[0], ACCESS_CREATE);
    for (size_t index = 0; index < adding->runs.count; index++) {
        struct new_run *run = adding->runs.items[index];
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
        printer_add(&printer, integer_value(VALUE_ID, adding->runs.items[index]->id));
        printer_add(&printer, text_value(adding->runs.items[index]->outcome));
    }
    printer_finish(&printer);
    return NULL;
}

static char *open_counts(struct adding *adding, const text_list *paths)
{
    if (adding->runs.count > 1)
        return xstrdup("--counts belongs to one run, and these traces are several");
    char *error = trace_open_all(&adding->counts, (const char *const *)paths->items, paths->count);
    adding->has_counts = !error;
    if (!error && (!adding->counts.counted || !trace_is_complete(&adding->counts)))
        error = xasprintf("--counts takes a whole trace of EAR_ENGINE=exact, and %s is not one",
                          paths->items[0]);
    const char *program = catalog_setting(&adding->runs.items[0]->trace.catalog, "program");
    if (!error && program && !trace_is(&adding->counts, "program", program))
        error = xasprintf("--counts takes a run of the same program, and %s is not of %s",
                          paths->items[0], program);
    return error;
}

char *run_add(const struct arguments *arguments)
{
    struct adding adding = {0};
    char *error = take_parameters(&adding, arguments);
    if (!error)
        error = open_runs(&adding, (const char *const *)arguments->operands + 1,
                          arguments->operand_count - 1);
    if (!error && arguments->values[DB_COUNTS].count > 0)
        error = open_counts(&adding, &arguments->values[DB_COUNTS]);
    for (size_t index = 0; index < adding.runs.count && !error; index++) {
        progress_tell("reading the runs", (double)index / (double)adding.runs.count);
        error = find_results(&adding, adding.runs.items[index], arguments);
    }
    error = error ? error : store(&adding, arguments);
    close_runs(&adding);
    free(adding.runs.items);
    if (adding.has_counts)
        trace_close(&adding.counts);
    text_list_free(&adding.parameters);
    return error;
}
