/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A sheet on the screen: it scrolls, has a cursor and bars, and sheds columns to fit. */
#ifndef EARVIEW_TUI_GRID_H
#define EARVIEW_TUI_GRID_H

#include "viewer/report/sheet.h"

/* Which columns stay on a narrow screen. */
enum importance { IMPORTANCE_LOW, IMPORTANCE_MEDIUM, IMPORTANCE_HIGH, IMPORTANCE_ESSENTIAL };

struct grid_line {
    size_t item;        /* what the line shows, in the view's own terms */
    double bar;         /* on any scale: the longest fills the column */
    double store_share; /* of the bar */
    char *gap;          /* if set, the line is this note, and the cursor passes over it */
};

struct grid {
    struct sheet sheet;
    enum importance importance[SHEET_MAX_COLUMNS];
    size_t bar_column;            /* 0: none */
    size_t marked_column;         /* the one that the rows are sorted by, plus 1; 0: none */
    LIST(struct grid_line) lines; /* one for each row of the sheet */
};

/* Outlives a grid, so that reloading keeps the place. */
struct grid_position {
    size_t cursor, top;
};

void grid_free(struct grid *grid);

/* Each adds a column at the right. */
void grid_add_column(struct grid *grid, const char *title, const char *subtitle, bool numeric,
                     enum importance importance);
void grid_add_result_column(struct grid *grid, const struct trace *trace, enum column column,
                            enum importance importance);
void grid_add_bar_column(struct grid *grid, enum column measure);

/* Its cells are then added to the sheet; the bar's cell is NULL. Takes over `line.gap`. */
void grid_add_line(struct grid *grid, struct grid_line line);

/* The first line with the longest bar; 0 if there are no lines. */
size_t grid_longest_bar(const struct grid *grid);

void grid_move(const struct grid *grid, struct grid_position *position, long lines);

/* Draws a grid that has lines on `height` rows of the screen from `y` on. Without a cursor, moving
 * just scrolls. */
void grid_draw(const struct grid *grid, struct grid_position *position, bool has_cursor, int y,
               int height);

#endif
