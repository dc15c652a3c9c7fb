/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Choices that the keys can change in a histogram. */
#ifndef EARVIEW_TUI_HISTOGRAM_H
#define EARVIEW_TUI_HISTOGRAM_H

#include "viewer/tui/app.h"

/* Give one of the two; with neither, the bins follow the zoom level and the screen. */
void histogram_set_bins(struct view *view, uint64_t count, uint64_t size);

#endif
