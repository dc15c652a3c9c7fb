/* SPDX-License-Identifier: MIT */
/* Rows of the trace's small tables, on their way to the recorder. Lock-free, and safe in hooks. */
#ifndef EAR_DEFINITIONS_H
#define EAR_DEFINITIONS_H

#include <stdbool.h>
#include <stddef.h>

#include "runtime/trace/format.h"

#define EAR_MAX_CELLS 16

struct ear_cell {
    enum ear_column_id column;
    int64_t number; /* times are in ticks */
    const char *text;
};

struct ear_row {
    struct ear_row *older, *next; /* `next` is the recorder's */
    enum ear_table table;
    uint32_t cell_count;
    struct ear_cell cells[];
};

/* Copies the cells and their texts. Every row of a table has the same columns in the same order.
   Define an id before another thread can see it. */
void ear_define(enum ear_table table, const struct ear_cell *cells, uint32_t count);

#define EAR_NUMBER(column, value)                                                                  \
    {                                                                                              \
        EAR_COLUMN_##column, (int64_t)(value), NULL                                                \
    }
#define EAR_TEXT(column, value)                                                                    \
    {                                                                                              \
        EAR_COLUMN_##column, 0, value                                                              \
    }
#define EAR_DEFINE(table, ...)                                                                     \
    do {                                                                                           \
        const struct ear_cell cells[] = {__VA_ARGS__};                                             \
        _Static_assert(sizeof cells / sizeof *cells <= EAR_MAX_CELLS, "too many cells");           \
        ear_define(table, cells, sizeof cells / sizeof *cells);                                    \
    } while (0)

void ear_define_info(const char *name, const char *text);

#define EAR_DECIMAL_SIZE 21

/* Writes at the end of `buffer`, and returns the first digit. */
const char *ear_decimal(char buffer[EAR_DECIMAL_SIZE], uint64_t number);

void ear_define_info_number(const char *name, uint64_t number);

/* The rows defined since the last call, oldest first. */
struct ear_row *ear_take_definitions(void);

/* The same for another file, whose `mark` starts null. Each list lasts until the next is made. */
struct ear_row *ear_definitions_since(const struct ear_row **mark);

/* That file has taken the trace's place. */
void ear_count_as_taken(const struct ear_row *mark);

/* In a forked child: the parent's names are to be taken again, but not what its threads did. */
void ear_inherit_definitions(void);

#endif
