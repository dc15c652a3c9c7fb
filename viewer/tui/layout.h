/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Fits a grid's columns to the screen, shedding the least important. */
#ifndef EARVIEW_TUI_LAYOUT_H
#define EARVIEW_TUI_LAYOUT_H

#include "viewer/tui/grid.h"
#include "viewer/tui/terminal.h"

#define GRID_MARGIN 2 /* holds the cursor's mark */

struct layout {
    int widths[SHEET_MAX_COLUMNS]; /* 0 hides a column */
};

struct layout lay_out(const struct grid *grid);

struct pen layout_pen(const struct layout *layout, int y, size_t column);

#endif
