/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a screen shows: a sheet with bars or a strip of heat beside it, and headings and notes
   between its rows. grid_draw.h puts it on the terminal. */
#ifndef EARVIEW_TUI_GRID_H
#define EARVIEW_TUI_GRID_H

#include "viewer/chart/weight.h"
#include "viewer/report/sheet.h"

/* Which columns stay on a narrow screen. */
enum importance { IMPORTANCE_LOW, IMPORTANCE_MEDIUM, IMPORTANCE_HIGH, IMPORTANCE_ESSENTIAL };

enum line_kind {
    LINE_ROW,  /* cells */
    LINE_TEXT, /* its text across the screen, with its remark at the right */
    /* The cursor passes over these: */
    LINE_NOTE,
    LINE_STATEMENT, /* a note that is not faint */
    LINE_WARNING,
    LINE_GAP,    /* the text says what is left out */
    LINE_HEADING /* a rule with the text on it */
};

struct grid_line {
    enum line_kind kind;
    char *text, *remark;
    bool titled; /* a heading that carries the columns' titles, from the bar on */
    bool faint;

    double bar;
    double store_share; /* of the bar */

    /* What the line stands for. Any of these can be left out. */
    size_t item;
    const struct place *place;
    const struct result *result;
    const struct row *row;
};

/* A row of a heat map for each line. */
struct strip {
    size_t length;
    LIST(double) heat;   /* line after line; NAN is blank */
    LIST(char *) labels; /* of the axis, one for each cell of a line; NULL is none */
    double hottest;
};

/* A zeroed grid is empty. */
struct grid {
    struct sheet sheet;
    enum importance importance[SHEET_MAX_COLUMNS];
    size_t bar_column;            /* plus 1; 0: none */
    size_t strip_column;          /* the same */
    size_t marked_column;         /* the same, for the one that the rows are sorted by */
    size_t stretched_column;      /* the same, for a text that takes whatever room is left */
    size_t picture_column;        /* the same, for a text that is coloured as loads or stores are */
    double full_bar;              /* the longest, unless it is set higher */
    bool titles_in_headings;      /* and not in rows of their own above the grid */
    LIST(struct grid_line) lines; /* one for each row of the sheet */
    struct strip strip;

    struct measures measures;           /* those that have a column */
    const struct result *weighed;       /* whose ranking the bars or the heat show; or NULL */
    const char *evidence[COLUMN_COUNT]; /* of each measure that is shown */
};

/* Outlives a grid, so that reloading keeps the place. */
struct grid_position {
    size_t cursor, top;
    size_t cell, left; /* the same, along the strip */
    bool placed;       /* by the user, or by the screen when it opened */
};

void grid_free(struct grid *grid);

/* Each adds a column at the right. */
void grid_add_column(struct grid *grid, const char *title, const char *subtitle, bool numeric,
                     enum importance importance);
void grid_add_result_column(struct grid *grid, const struct result *result, enum column column,
                            enum importance importance);
void grid_add_bar_column(struct grid *grid, const char *title, bool shows_stores);
void grid_add_strip_column(struct grid *grid, size_t length);

void grid_note_evidence(struct grid *grid, const struct result *result, enum column measure);
void grid_weigh_by(struct grid *grid, const struct result *result);

/* Such as "Measured: latency (ticks). Estimated: traffic.", for the caller to free. */
char *grid_describe_evidence(const struct grid *grid, const struct trace *trace);

/* Takes over the line's texts. Its cells are then added to the sheet, with NULL for the bar and
   the strip. */
void grid_add_line(struct grid *grid, struct grid_line line);

/* These take over `text`. */
void grid_add_note(struct grid *grid, enum line_kind kind, char *text);
void grid_add_paragraph(struct grid *grid, enum line_kind kind, char *text); /* wraps it */
void grid_add_own_cell(struct grid *grid, char *text);

void grid_set_heat(struct grid *grid, size_t line, size_t cell, double heat);

/* From 0 to HEAT_LEVELS - 1, for a cell that is not blank. */
int strip_level(const struct strip *strip, double heat);

/* The least heat of a level above 0. */
double strip_threshold(const struct strip *strip, int level);

/* The first line with the longest bar; 0 if there are no lines. */
size_t grid_longest_bar(const struct grid *grid);

/* The line at the cursor; NULL if there is none that the cursor can be on. */
const struct grid_line *grid_cursor_line(const struct grid *grid,
                                         const struct grid_position *position);

void grid_move(const struct grid *grid, struct grid_position *position, long lines);

/* Moves to a line, and scrolls it to the middle of `height` rows. */
void grid_jump(const struct grid *grid, struct grid_position *position, size_t line, int height);

/* Whether the cursor can be on the line, and it holds `text` in any letter case. */
bool grid_line_matches(const struct grid *grid, size_t line, const char *text);

#endif
