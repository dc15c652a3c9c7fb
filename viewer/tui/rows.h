/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Rows of a query's result as lines of a grid, with the same measures on every screen. */
#ifndef EARVIEW_TUI_ROWS_H
#define EARVIEW_TUI_ROWS_H

#include "viewer/tui/grid.h"

/* Of a list, so many are laid out within the time that a key may take. */
#define MOST_ROWS 10000

/* Says how many of `count` rows that leaves out, if any. */
void add_rest_note(struct grid *grid, size_t count);

/* Starts a line whose bar shows the result's ranking. */
void add_row_line(struct grid *grid, const struct result *result, const struct row *row);

/* The bar and its share. */
void add_weight_columns(struct grid *grid, const struct result *result);
void add_weight_cells(struct grid *grid);

/* Those that the result knows. The first `chief` get `importance`, and the rest less. */
void add_measure_columns(struct grid *grid, const struct result *result, size_t chief,
                         enum importance importance);
void add_measure_cells(struct grid *grid);

#endif
