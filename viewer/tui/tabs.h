/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The screens that the number keys switch between. */
#ifndef EARVIEW_TUI_TABS_H
#define EARVIEW_TUI_TABS_H

#include "viewer/tui/app.h"

#define TAB_COUNT 7

const struct screen *tab_screen(const struct app *app, int tab);

/* That of the topmost view that belongs to a tab, as the bottom one always does. */
int current_tab(const struct app *app);

/* Takes a number, Tab or Shift-Tab. */
key_action switch_tab;

#endif
