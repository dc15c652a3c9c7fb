/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Asks for a line of text on the bottom row. */
#ifndef EARVIEW_TUI_PROMPT_H
#define EARVIEW_TUI_PROMPT_H

#include "viewer/tui/app.h"

/* Offers `suggestion`, which typing replaces. Returns NULL on Esc, or a text for the caller to
   free. */
char *prompt(struct app *app, const char *question, const char *hint, const char *suggestion);

/* Asks for a filter's new value, offering the present one or else that of the cursor's row. */
void prompt_for_filter(struct app *app, enum filter_kind kind);

#endif
