/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Draws the top view, with the tabs and zoom path above it and its details and keys below. */
#ifndef EARVIEW_TUI_FRAME_H
#define EARVIEW_TUI_FRAME_H

#include "viewer/tui/app.h"

void frame_draw(struct app *app);

/* Shows at once that the screen is being loaded, which can take a while on a large trace. */
void frame_show_busy(void);

/* How many lines of a grid are sure to fit on the screen. */
int frame_page_rows(void);

#endif
