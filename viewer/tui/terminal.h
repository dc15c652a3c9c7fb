/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The terminal: colours, glyphs, and text that never spills out of its place. */
#ifndef EARVIEW_TUI_TERMINAL_H
#define EARVIEW_TUI_TERMINAL_H

#define NCURSES_NOMACROS
#include <curses.h>
#include <stdbool.h>

#define KEY_ESCAPE 27
#define HEAT_LEVELS 5

enum style {
    STYLE_PLAIN,
    STYLE_FAINT,
    STYLE_STRONG,
    STYLE_ACCENT,
    STYLE_CURSOR,
    STYLE_LOAD,
    STYLE_STORE,
    STYLE_ALERT,
    STYLE_HEAT, /* the coolest of HEAT_LEVELS */
    STYLE_COUNT = STYLE_HEAT + HEAT_LEVELS
};

enum glyph {
    GLYPH_LOAD,
    GLYPH_STORE,
    GLYPH_SLIVER,
    GLYPH_UNTOUCHED,
    GLYPH_RULE,
    GLYPH_EDGE,
    GLYPH_GAP,
    GLYPH_CUT,
    GLYPH_HEAT /* the coolest of HEAT_LEVELS */
};

/* Fails, with the terminal untouched, if there is none that can show a screen. */
bool terminal_start(bool color, bool unicode);
void terminal_stop(void);

/* Waits for a byte or a KEY_ code; all forms of Enter give '\n', and of Backspace KEY_BACKSPACE.
   Returns ERR once the terminal is gone. */
int terminal_key(void);

/* The same, but returns ERR at once if no key has been pressed. It passes over deferred keys. */
int terminal_poll(void);

/* Keeps a polled key for terminal_key(). */
void terminal_defer(int key);
size_t terminal_deferred_count(void);
void terminal_drop_deferred(void);

const char *glyph(enum glyph id);

/* Until it ends, pens write off the screen, on one row of that width, whatever their `y`. */
void capture_begin(int width);
void capture_print_row(FILE *out); /* and clear it */
void capture_end(void);

/* The bytes of a paragraph that go on its first row, when it is indented and broken at spaces. */
size_t wrapped_length(const char *text);

/* Writes along a row of the screen, from `x` up to just before `end`. */
struct pen {
    int y, x, end;
};

struct pen pen_for_row(int y);

/* A pen for the next `width` cells, which `pen` then skips. */
struct pen pen_take(struct pen *pen, int width);

/* Text that does not fit is cut, and marked as cut. */
void pen_write(struct pen *pen, enum style style, const char *text);

void pen_print(struct pen *pen, enum style style, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Writes at the far end, and keeps later text off it. Writes nothing unless it all fits. */
void pen_write_right(struct pen *pen, enum style style, const char *text);

void pen_repeat(struct pen *pen, enum style style, const char *character, int count);

/* Repeats a character up to the pen's end, without moving it. */
void pen_fill(struct pen pen, enum style style, const char *character);

/* The same with a level of heat, from 0. */
void pen_heat(struct pen pen, int level);

#endif
