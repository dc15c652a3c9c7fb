/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Puts a grid on the terminal, or in a text file. */
#ifndef EARVIEW_TUI_GRID_DRAW_H
#define EARVIEW_TUI_GRID_DRAW_H

#include "viewer/tui/grid.h"

/* Draws on `height` rows of the screen from `y` on, scrolled to the cursor. Without a cursor,
   moving just scrolls. Returns how many lines are left below. */
size_t grid_draw(const struct grid *grid, struct grid_position *position, bool has_cursor, int y,
                 int height);

/* Prints every line. A capture must have begun. */
void grid_print(const struct grid *grid, FILE *out);

#endif
