/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the keys do. The same tables drive the keys, the hints on the bottom row and the help. */
#ifndef EARVIEW_TUI_KEYS_H
#define EARVIEW_TUI_KEYS_H

#include "viewer/tui/app.h"

/* Those of every screen, and those of every screen that shows samples. A screen's own come first.
   Each list ends with a binding that has no action. */
extern const struct binding common_bindings[], sample_bindings[];

/* Those of a grid with a strip, which come before all others. */
extern const struct binding strip_bindings[];

/* Changes to a screen's other form. */
key_action switch_axis;

void keys_handle(struct app *app, int key);

bool key_only_moves(int key);
bool key_leaves_view(int key);

/* As many of the view's hints as fit. */
void keys_draw_hints(const struct app *app, struct pen pen);

#endif
