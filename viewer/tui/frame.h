/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Draws the top view, with the tabs and zoom path above it and its details and keys below. */
#ifndef EARVIEW_TUI_FRAME_H
#define EARVIEW_TUI_FRAME_H

#include "viewer/tui/app.h"

void frame_draw(struct app *app);

/* The usual legend: which of the view's figures are measured, estimated or modelled. */
void frame_draw_evidence(const struct app *app, const struct view *view, struct pen pen);

/* What each level of heat stands for. */
void frame_draw_scale(const struct strip *strip, enum value_kind kind, struct pen pen);

/* Over the bottom row. `done` goes from 0 to 1. */
void frame_draw_progress(const char *activity, double done);

/* How many lines of a grid are sure to fit on the screen. */
int frame_page_rows(void);

#endif
