/* SPDX-License-Identifier: MIT */
/* Gathers rows into chunks. For the recorder's thread. These return false if one cannot be stored.
 */
#ifndef EAR_ROW_WRITER_H
#define EAR_ROW_WRITER_H

#include "runtime/definitions.h"
#include "runtime/trace/encode.h"

/* Every row of a table has the same columns in the same order. Texts must last until the end. */
bool ear_add_row(struct ear_encoder *encoder, enum ear_table table, const struct ear_cell *cells,
                 uint32_t count);
bool ear_end_rows(struct ear_encoder *encoder);
void ear_drop_rows(void);

#define EAR_ADD_ROW(encoder, table, ...)                                                           \
    ear_add_row(encoder, table, (const struct ear_cell[]){__VA_ARGS__},                            \
                sizeof((const struct ear_cell[]){__VA_ARGS__}) / sizeof(struct ear_cell))

/* Writes the tables in the order of their numbers, so that each finds what it names defined. */
bool ear_write_rows(struct ear_encoder *encoder, const struct ear_row *rows);

/* Writes up to EAR_MAX_CELLS rows of INFO at once. For figures that change all the time, since
   definitions are never freed. */
bool ear_write_numbers(struct ear_encoder *encoder, const char *const *names,
                       const uint64_t *numbers, uint32_t count);

#endif
