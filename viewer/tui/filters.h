/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The keys that change the filter. */
#ifndef EARVIEW_TUI_FILTERS_H
#define EARVIEW_TUI_FILTERS_H

#include "viewer/tui/app.h"

/* t asks for threads, c for cores and @ for instructions. */
key_action ask_for_filter;

/* From loads to stores to both. */
key_action cycle_kinds;

key_action clear_filters;

#endif
