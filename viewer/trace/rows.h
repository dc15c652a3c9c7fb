/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Gathers the rows of the tables that define ids, and encodes them. */
#ifndef EARVIEW_TRACE_ROWS_H
#define EARVIEW_TRACE_ROWS_H

#include "runtime/definitions.h"
#include "runtime/trace/encode.h"
#include "viewer/support/containers.h"

struct rows {
    struct ear_encoder *encoder;
    /* By table: one row after another, which own their texts. */
    struct {
        LIST(struct ear_cell) cells;
        uint32_t width;
    } tables[EAR_TABLE_SAMPLES];
};

void rows_add(struct rows *rows, enum ear_table table, const struct ear_cell *cells,
              uint32_t count);

/* Takes cells made by EAR_NUMBER and EAR_TEXT. Every row of a table has the same columns. */
#define ADD_ROW(rows, table, ...)                                                                  \
    rows_add(rows, EAR_TABLE_##table, (const struct ear_cell[]){__VA_ARGS__},                      \
             ARRAY_SIZE(((const struct ear_cell[]){__VA_ARGS__})))

/* Encodes and frees the rows so far. */
bool rows_write(struct rows *rows);

#endif
