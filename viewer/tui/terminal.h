/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The terminal: colours, glyphs, and text that never spills out of its place. */
#ifndef EARVIEW_TUI_TERMINAL_H
#define EARVIEW_TUI_TERMINAL_H

#define NCURSES_NOMACROS
#include <curses.h>
#include <stdbool.h>

#define KEY_ESCAPE 27

enum style {
    STYLE_PLAIN,
    STYLE_FAINT,
    STYLE_STRONG,
    STYLE_ACCENT,
    STYLE_CURSOR,
    STYLE_LOAD,
    STYLE_STORE,
    STYLE_ALERT
};

enum glyph { GLYPH_LOAD, GLYPH_STORE, GLYPH_SLIVER, GLYPH_RULE, GLYPH_GAP, GLYPH_CUT };

/* Fails, with the terminal untouched, if there is none that can show a screen. */
bool terminal_start(bool color, bool unicode);
void terminal_stop(void);

/* Waits for a byte or a KEY_ code; all forms of Enter give '\n', and of Backspace KEY_BACKSPACE.
   Returns ERR once the terminal is gone. */
int terminal_key(void);

const char *glyph(enum glyph id);

/* Writes along a row of the screen, from `x` up to just before `end`. */
struct pen {
    int y, x, end;
};

struct pen pen_for_row(int y);

/* A pen for the next `width` cells, which `pen` then skips. */
struct pen pen_take(struct pen *pen, int width);

/* Text that does not fit is cut, and marked as cut. */
void pen_write(struct pen *pen, enum style style, const char *text);

/* Writes at the far end, and keeps later text off it. Writes nothing unless it all fits. */
void pen_write_right(struct pen *pen, enum style style, const char *text);

void pen_repeat(struct pen *pen, enum style style, const char *character, int count);

#endif
