/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/db/database.h"

#include <string.h>
#include <sys/stat.h>

#include "viewer/support/text.h"

#define APPLICATION_ID 1161908818 /* "EARR" */
#define SCHEMA_VERSION 1
#define LONGEST_WAIT_MS 600000
#define TEXT_OF(number) #number
#define PRAGMA(name, number) "PRAGMA " name " = " TEXT_OF(number) ";"
#define OF_RUN "run INTEGER NOT NULL REFERENCES run ON DELETE CASCADE"

static const char schema[] =
    "CREATE TABLE run (id INTEGER PRIMARY KEY AUTOINCREMENT, uid TEXT NOT NULL UNIQUE,"
    " program TEXT, host TEXT, engine TEXT, started TEXT, version TEXT, complete INTEGER NOT NULL);"
    "CREATE TABLE parameter (" OF_RUN ", name TEXT NOT NULL COLLATE NOCASE, value TEXT NOT NULL,"
    " PRIMARY KEY (run, name));"
    "CREATE TABLE result (" OF_RUN ", region TEXT NOT NULL, name TEXT NOT NULL,"
    " value REAL NOT NULL, evidence TEXT NOT NULL, is_counter INTEGER NOT NULL,"
    " PRIMARY KEY (run, region, name));"
    "CREATE TABLE call (" OF_RUN ", caller TEXT NOT NULL, callee TEXT NOT NULL,"
    " calls INTEGER NOT NULL, seconds REAL NOT NULL, PRIMARY KEY (run, caller, callee));";

void db_fail(struct database *db, char *cause)
{
    if (!db->error)
        db->error = concat(db->path, ": ", cause, NULL);
    free(cause);
}

static void check(struct database *db, int status)
{
    if (status != SQLITE_OK && status != SQLITE_ROW && status != SQLITE_DONE)
        db_fail(db, xstrdup(sqlite3_errmsg(db->handle)));
}

static void execute(struct database *db, const char *sql)
{
    if (!db->error)
        check(db, sqlite3_exec(db->handle, sql, NULL, NULL, NULL));
}

static sqlite3_stmt *prepare(struct database *db, const char *sql)
{
    for (size_t index = 0; index < db->statements.count; index++)
        if (text_equal(sqlite3_sql(db->statements.items[index]), sql))
            return db->statements.items[index];
    sqlite3_stmt *statement = NULL;
    check(db, sqlite3_prepare_v2(db->handle, sql, -1, &statement, NULL));
    LIST_ADD(db->statements, statement);
    return statement;
}

sqlite3_stmt *db_query(struct database *db, const char *sql, const struct value *values)
{
    sqlite3_stmt *statement = db->error ? NULL : prepare(db, sql);
    sqlite3_reset(statement);
    for (int place = 1; values && place <= sqlite3_bind_parameter_count(statement); place++) {
        struct value value = values[place - 1];
        if (value.kind <= VALUE_TEXT)
            check(db, sqlite3_bind_text(statement, place, value.text, -1, SQLITE_TRANSIENT));
        else if (value.kind < VALUE_ESTIMATE)
            check(db, sqlite3_bind_int64(statement, place, (sqlite3_int64)value.integer));
        else
            check(db, sqlite3_bind_double(statement, place, value.real));
    }
    return statement;
}

bool db_next(struct database *db, sqlite3_stmt *statement)
{
    int status = db->error ? SQLITE_DONE : sqlite3_step(statement);
    check(db, status);
    return status == SQLITE_ROW;
}

char *db_text(sqlite3_stmt *statement, int column)
{
    const char *text = (const char *)sqlite3_column_text(statement, column);
    char *copy = text ? xstrdup(text) : NULL;
    if (copy)
        text_sanitize(copy, false);
    return copy;
}

static int number_for(struct database *db, const char *sql)
{
    sqlite3_stmt *statement = db_query(db, sql, NULL);
    int number = db_next(db, statement) ? sqlite3_column_int(statement, 0) : 0;
    sqlite3_reset(statement);
    return number;
}

static void check_schema(struct database *db, enum access access)
{
    int version = number_for(db, "PRAGMA user_version");
    int application = number_for(db, "PRAGMA application_id");
    if (access == ACCESS_CREATE && !application &&
        !number_for(db, "SELECT count(*) FROM sqlite_master")) {
        execute(db, schema);
        execute(db,
                PRAGMA("application_id", APPLICATION_ID) PRAGMA("user_version", SCHEMA_VERSION));
    } else if (application != APPLICATION_ID) {
        db_fail(db, xstrdup("this is not a database of eartrace's runs"));
    } else if (version != SCHEMA_VERSION) {
        db_fail(db, xasprintf("its schema is version %d, and this earview knows version %d",
                              version, SCHEMA_VERSION));
    }
}

/* The rollback journal, unlike a write-ahead log, works across the nodes of a cluster. A reader
   opens for writing if it may, so that it can undo what a killed job left half done. */
void db_open(struct database *db, const char *path, enum access access)
{
    *db = (struct database){.path = path};
    char *name = concat(*path == '/' ? "" : "./", path, NULL); /* never a URI, or :memory: */
    int status = sqlite3_open_v2(
        name, &db->handle,
        SQLITE_OPEN_READWRITE | (access == ACCESS_CREATE ? SQLITE_OPEN_CREATE : 0), NULL);
    free(name);
    if (status != SQLITE_OK && sqlite3_system_errno(db->handle))
        db_fail(db, xstrdup(strerror(sqlite3_system_errno(db->handle))));
    check(db, status);
    sqlite3_busy_timeout(db->handle, LONGEST_WAIT_MS);
    execute(db, "PRAGMA foreign_keys = ON; PRAGMA trusted_schema = OFF");
    execute(db, access == ACCESS_READ ? "BEGIN" : "BEGIN IMMEDIATE");
    check_schema(db, access);
}

char *db_close(struct database *db)
{
    for (size_t index = 0; index < db->statements.count; index++)
        sqlite3_finalize(db->statements.items[index]);
    free(db->statements.items);
    execute(db, "COMMIT");
    sqlite3_close(db->handle);
    return db->error;
}

bool db_is_database(const char *path)
{
    static const char magic[] = "SQLite format 3";
    char start[sizeof magic];
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    if (!file)
        return false;
    bool matches =
        fread(start, sizeof start, 1, file) == 1 && memcmp(start, magic, sizeof magic) == 0;
    fclose(file);
    return matches;
}
