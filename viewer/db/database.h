/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The SQLite file of runs. doc/models.md has its schema. */
#ifndef EARVIEW_DB_DATABASE_H
#define EARVIEW_DB_DATABASE_H

#include <sqlite3.h>

#include "viewer/query/value.h"
#include "viewer/support/containers.h"

/* The first error sticks, and makes all later statements do nothing. */
struct database {
    sqlite3 *handle;
    const char *path;
    char *error;
    LIST(sqlite3_stmt *) statements;
};

enum access { ACCESS_READ, ACCESS_CHANGE, ACCESS_CREATE };

/* Begins a transaction, waiting for other writers. Always close it. */
void db_open(struct database *db, const char *path, enum access access);

/* Commits, unless there was an error. Returns NULL, or a message that the caller frees. */
char *db_close(struct database *db);

/* Takes over `cause`. */
void db_fail(struct database *db, char *cause);

/* Binds a value to each parameter. The statement lasts until the same `sql` is used again. */
sqlite3_stmt *db_query(struct database *db, const char *sql, const struct value *values);
#define DB_QUERY(db, sql, ...) db_query(db, sql, (const struct value[]){__VA_ARGS__})

/* Steps to the next row, if there is one. */
bool db_next(struct database *db, sqlite3_stmt *statement);
#define DB_RUN(db, ...) db_next(db, DB_QUERY(db, __VA_ARGS__))

/* Safe to print, and for the caller to free. NULL for NULL. */
char *db_text(sqlite3_stmt *statement, int column);

bool db_is_database(const char *path);

#endif
