/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/tui/terminal.h"

#include <errno.h>
#include <langinfo.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

#include "viewer/support/containers.h"
#include "viewer/support/progress.h"
#include "viewer/support/text.h"

#define ESCAPE_DELAY_MS 25
#define WIDEST_PARAGRAPH 120
#define DEFAULT_COLOR (-1)

static const struct {
    attr_t attributes;
    short color, color_of_256;
} styles[STYLE_COUNT] = {
    [STYLE_PLAIN] = {A_NORMAL, DEFAULT_COLOR, DEFAULT_COLOR},
    [STYLE_FAINT] = {A_DIM, DEFAULT_COLOR, DEFAULT_COLOR},
    [STYLE_STRONG] = {A_BOLD, DEFAULT_COLOR, DEFAULT_COLOR},
    [STYLE_ACCENT] = {A_BOLD, COLOR_CYAN, COLOR_CYAN},
    [STYLE_CURSOR] = {A_REVERSE, DEFAULT_COLOR, DEFAULT_COLOR},
    [STYLE_LOAD] = {A_NORMAL, COLOR_CYAN, COLOR_CYAN},
    [STYLE_STORE] = {A_NORMAL, COLOR_YELLOW, COLOR_YELLOW},
    [STYLE_ALERT] = {A_BOLD, COLOR_RED, COLOR_RED},
    /* Middle tones, which show on a dark background and on a light one. */
    [STYLE_HEAT] = {A_NORMAL, COLOR_BLUE, 32},
    {A_NORMAL, COLOR_BLUE, 32},
    {A_NORMAL, COLOR_CYAN, 37},
    {A_NORMAL, COLOR_YELLOW, 178},
    {A_NORMAL, COLOR_RED, 202},
};

static SCREEN *screen;
static WINDOW *canvas;
static bool colored, beyond_ascii;
static LIST(int) deferred;

bool terminal_start(bool color, bool unicode)
{
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
        return false;
    progress_end();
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
    idlok(stdscr, true); /* the terminal does the scrolling, which spares a slow link */
    if (!getenv("ESCDELAY"))
        set_escdelay(ESCAPE_DELAY_MS);
    curs_set(0);
    canvas = stdscr;

    const char *no_color = getenv("NO_COLOR");
    colored = color && !(no_color && *no_color) && has_colors() && start_color() == OK &&
              use_default_colors() == OK;
    for (size_t style = 1; colored && style < ARRAY_SIZE(styles); style++)
        init_pair((short)style, COLORS >= 256 ? styles[style].color_of_256 : styles[style].color,
                  DEFAULT_COLOR);
    beyond_ascii = unicode && text_equal(nl_langinfo(CODESET), "UTF-8");
    return true;
}

void terminal_stop(void)
{
    endwin();
    delscreen(screen);
    free(deferred.items);
}

static int read_key(bool wait)
{
    nodelay(stdscr, !wait);
    int key = ERR;
    do {
        errno = 0;
        key = wgetch(stdscr);
    } while (key == ERR && errno == EINTR);
    if (key == '\r' || key == KEY_ENTER)
        return '\n';
    return key == '\b' || key == '\x7f' ? KEY_BACKSPACE : key;
}

int terminal_key(void)
{
    if (deferred.count == 0)
        return read_key(true);
    int key = deferred.items[0];
    memmove(deferred.items, deferred.items + 1, --deferred.count * sizeof key);
    return key;
}

int terminal_poll(void)
{
    return read_key(false);
}

void terminal_defer(int key)
{
    LIST_ADD(deferred, key);
}

size_t terminal_deferred_count(void)
{
    return deferred.count;
}

void terminal_drop_deferred(void)
{
    deferred.count = 0;
}

const char *glyph(enum glyph id)
{
    static const char *const glyphs[][2] = {[GLYPH_LOAD] = {"#", "▇"},
                                            [GLYPH_STORE] = {"W", "▒"},
                                            [GLYPH_SLIVER] = {".", "▏"},
                                            [GLYPH_UNTOUCHED] = {".", "·"},
                                            [GLYPH_RULE] = {"-", "─"},
                                            [GLYPH_EDGE] = {"|", "│"},
                                            [GLYPH_GAP] = {"~", "┄"},
                                            [GLYPH_CUT] = {"~", "…"},
                                            [GLYPH_HEAT] = {".", "·"},
                                            {":", "░"},
                                            {"+", "▒"},
                                            {"*", "▓"},
                                            {"#", "█"}};
    return glyphs[id][beyond_ascii];
}

void capture_begin(int width)
{
    canvas = newpad(1, width);
}

void capture_print_row(FILE *out)
{
    int width = getmaxx(canvas);
    wchar_t *row = xcalloc((size_t)width * CCHARW_MAX + 1, sizeof *row);
    mvwinnwstr(canvas, 0, 0, row, width * CCHARW_MAX);
    for (size_t length = wcslen(row); length > 0 && row[length - 1] == L' '; length--)
        row[length - 1] = L'\0';
    fprintf(out, "%ls\n", row);
    free(row);
    werase(canvas);
}

void capture_end(void)
{
    delwin(canvas);
    canvas = stdscr;
}

size_t wrapped_length(const char *text)
{
    size_t length = text_fit(text, MAX(MIN(COLS - 3, WIDEST_PARAGRAPH), 2));
    const char *space = text[length] ? memrchr(text, ' ', length + 1) : NULL;
    return space && space > text ? (size_t)(space - text) : length;
}

struct pen pen_for_row(int y)
{
    return (struct pen){canvas == stdscr ? y : 0, 0, getmaxx(canvas)};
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
    if (wmove(canvas, pen->y, pen->x) == ERR)
        return;
    wattr_set(canvas, styles[style].attributes, (short)(colored ? style : 0), NULL);
    while (text < end) {
        wchar_t character = text_next(&text);
        int width = wcwidth(character);
        bool printable = width >= 0 && (beyond_ascii || character < 0x80);
        if (printable)
            waddnwstr(canvas, &character, 1);
        else
            waddnstr(canvas, "??", abs(width));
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

void pen_print(struct pen *pen, enum style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    pen_write(pen, style, text);
    free(text);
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

void pen_fill(struct pen pen, enum style style, const char *character)
{
    pen_repeat(&pen, style, character, pen.end - pen.x);
}

void pen_heat(struct pen pen, int level)
{
    pen_fill(pen, (enum style)(STYLE_HEAT + level), glyph((enum glyph)(GLYPH_HEAT + level)));
}
