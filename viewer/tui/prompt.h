/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Asks for a line of text on the bottom row. */
#ifndef EARVIEW_TUI_PROMPT_H
#define EARVIEW_TUI_PROMPT_H

#include "viewer/tui/app.h"

struct question {
    const char *text, *hint;
    const char *suggestion; /* which typing replaces */
    /* Optional. Is told the answer so far after each key. */
    void (*typed)(struct app *app, const char *answer, void *context);
    void *context;
};

/* These return NULL on Esc, or a text for the caller to free. */
char *prompt_live(struct app *app, const struct question *question);
char *prompt(struct app *app, const char *text, const char *hint, const char *suggestion);

#endif
