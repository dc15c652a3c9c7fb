/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/tui/terminal.h"

#include <errno.h>
#include <langinfo.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

#include "viewer/support/containers.h"
#include "viewer/support/text.h"

#define ESCAPE_DELAY_MS 25
#define DEFAULT_COLOR (-1)

static const struct {
    attr_t attributes;
    short color;
} styles[] = {
    [STYLE_PLAIN] = {A_NORMAL, DEFAULT_COLOR},   [STYLE_FAINT] = {A_DIM, DEFAULT_COLOR},
    [STYLE_STRONG] = {A_BOLD, DEFAULT_COLOR},    [STYLE_ACCENT] = {A_BOLD, COLOR_CYAN},
    [STYLE_CURSOR] = {A_REVERSE, DEFAULT_COLOR}, [STYLE_LOAD] = {A_NORMAL, COLOR_CYAN},
    [STYLE_STORE] = {A_NORMAL, COLOR_YELLOW},    [STYLE_ALERT] = {A_BOLD, COLOR_RED},
};

static SCREEN *screen;
static bool colored, beyond_ascii;

bool terminal_start(bool color, bool unicode)
{
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
        return false;
    screen = newterm(NULL, stdout, stdin);
    if (!screen)
        return false;
    if (!tigetstr("cup")) {
        terminal_stop();
        return false;
    }
    cbreak();
    noecho();
    keypad(stdscr, true);
    set_escdelay(ESCAPE_DELAY_MS);
    curs_set(0);

    const char *no_color = getenv("NO_COLOR");
    colored = color && !(no_color && *no_color) && has_colors() && start_color() == OK &&
              use_default_colors() == OK;
    for (size_t style = 1; colored && style < ARRAY_SIZE(styles); style++)
        init_pair((short)style, styles[style].color, DEFAULT_COLOR);
    beyond_ascii = unicode && text_equal(nl_langinfo(CODESET), "UTF-8");
    return true;
}

void terminal_stop(void)
{
    endwin();
    delscreen(screen);
}

int terminal_key(void)
{
    int key = ERR;
    do {
        errno = 0;
        key = wgetch(stdscr);
    } while (key == ERR && errno == EINTR);
    if (key == '\r' || key == KEY_ENTER)
        return '\n';
    return key == '\b' || key == '\x7f' ? KEY_BACKSPACE : key;
}

const char *glyph(enum glyph id)
{
    static const char *const glyphs[][2] = {
        [GLYPH_LOAD] = {"#", "▇"}, [GLYPH_STORE] = {"W", "▒"}, [GLYPH_SLIVER] = {".", "▏"},
        [GLYPH_RULE] = {"-", "─"}, [GLYPH_GAP] = {"~", "┄"},   [GLYPH_CUT] = {"~", "…"}};
    return glyphs[id][beyond_ascii];
}

struct pen pen_for_row(int y)
{
    return (struct pen){y, 0, COLS};
}

struct pen pen_take(struct pen *pen, int width)
{
    struct pen part = {pen->y, pen->x, MIN(pen->x + width, pen->end)};
    pen->x = part.end;
    return part;
}

/* Writes the characters from `text` to `end`, which the caller has made sure fit. */
static void put(struct pen *pen, enum style style, const char *text, const char *end)
{
    if (wmove(stdscr, pen->y, pen->x) == ERR)
        return;
    wattr_set(stdscr, styles[style].attributes, (short)(colored ? style : 0), NULL);
    while (text < end) {
        wchar_t character = text_next(&text);
        int width = wcwidth(character);
        bool printable = width >= 0 && (beyond_ascii || character < 0x80);
        if (printable)
            waddnwstr(stdscr, &character, 1);
        else
            waddnstr(stdscr, "??", abs(width));
        pen->x += abs(width);
    }
}

void pen_write(struct pen *pen, enum style style, const char *text)
{
    int room = pen->end - pen->x;
    if (room <= 0 || !text)
        return;
    size_t length = text_fit(text, room);
    if (!text[length]) {
        put(pen, style, text, text + length);
        return;
    }
    const char *mark = glyph(GLYPH_CUT);
    put(pen, style, text, text + text_fit(text, room - 1));
    put(pen, style, mark, mark + strlen(mark));
}

void pen_write_right(struct pen *pen, enum style style, const char *text)
{
    struct pen right = {pen->y, pen->end - (text ? text_width(text) : 0), pen->end};
    if (right.x < pen->x)
        return;
    pen->end = right.x;
    pen_write(&right, style, text);
}

void pen_repeat(struct pen *pen, enum style style, const char *character, int count)
{
    for (count = MIN(count, pen->end - pen->x); count > 0; count--)
        pen_write(pen, style, character);
}
