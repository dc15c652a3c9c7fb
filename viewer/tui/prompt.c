/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/tui/prompt.h"

#include <string.h>

#include "viewer/support/text.h"
#include "viewer/tui/frame.h"
#include "viewer/tui/terminal.h"

#define CONTROL_U 21

struct answer {
    char text[1024];
    size_t length;
    bool suggested; /* nothing has been typed yet */
};

static void draw(struct app *app, const char *question, const struct answer *answer)
{
    frame_draw(app);
    struct pen pen = pen_for_row(LINES - 1);
    pen_fill(pen, STYLE_PLAIN, " ");
    pen_write(&pen, STYLE_ACCENT, question);
    pen_write(&pen, STYLE_ACCENT, ": ");

    const char *tail = answer->text;
    while (*tail && text_width(tail) >= pen.end - pen.x)
        text_next(&tail);
    pen_write(&pen, answer->suggested ? STYLE_CURSOR : STYLE_PLAIN, tail);
    pen_write_right(&pen, STYLE_FAINT, "  Enter apply  Esc cancel");
    wmove(stdscr, pen.y, pen.x);
}

static void edit(struct answer *answer, int key)
{
    bool character = key >= ' ' && key <= UINT8_MAX;
    if (!character && key != KEY_BACKSPACE && key != CONTROL_U)
        return;
    if (answer->suggested || key == CONTROL_U)
        answer->length = 0;
    answer->suggested = false;

    if (character && answer->length + 1 < sizeof answer->text)
        answer->text[answer->length++] = (char)key;
    /* Erasing takes the continuation bytes of a character with it. */
    while (!character && answer->length > 0 && (answer->text[--answer->length] & 0xc0) == 0x80)
        continue;
    answer->text[answer->length] = '\0';
}

char *prompt_live(struct app *app, const struct question *question)
{
    struct answer answer = {.suggested = true};
    snprintf(answer.text, sizeof answer.text, "%s",
             question->suggestion ? question->suggestion : "");
    app->hint = question->hint;
    curs_set(1);
    int key = 0;
    while (key != '\n' && key != KEY_ESCAPE && key != ERR) {
        edit(&answer, key);
        if (question->typed && !answer.suggested)
            question->typed(app, answer.text, question->context);
        draw(app, question->text, &answer);
        key = terminal_key();
    }
    curs_set(0);
    app->hint = NULL;
    text_sanitize(answer.text, false);
    return key == '\n' ? xstrdup(answer.text) : NULL;
}

char *prompt(struct app *app, const char *text, const char *hint, const char *suggestion)
{
    return prompt_live(app,
                       &(struct question){.text = text, .hint = hint, .suggestion = suggestion});
}
