/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the keys do. One table drives the keys, the hints on the bottom row and the help. */
#ifndef EARVIEW_TUI_KEYS_H
#define EARVIEW_TUI_KEYS_H

#include "viewer/tui/app.h"
#include "viewer/tui/terminal.h"

#define TAB_COUNT 3
extern const struct screen *const tabs[TAB_COUNT];

/* That of the topmost view that is a tab, as the bottom one always is. */
int current_tab(const struct app *app);

void keys_handle(struct app *app, int key);

/* As many of the screen's hints as fit. */
void keys_draw_hints(const struct screen *screen, struct pen pen);

#endif
