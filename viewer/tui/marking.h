/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Adds a region to a file of the source screen. */
#ifndef EARVIEW_TUI_MARKING_H
#define EARVIEW_TUI_MARKING_H

#include "viewer/tui/app.h"
#include "viewer/tui/source_file.h"

/* Lets the user select lines from the cursor on, shows the change, and writes it if they agree.
   The low half of a grid line's item is its line number, and the high half its file. Returns
   whether the file has changed. */
bool mark_region(struct app *app, struct view *view, const struct source_file *file);

#endif
