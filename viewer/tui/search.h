/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Moves the cursor to a text on the screen. */
#ifndef EARVIEW_TUI_SEARCH_H
#define EARVIEW_TUI_SEARCH_H

#include "viewer/tui/app.h"

/* Asks for the text, and follows it as it is typed. */
key_action start_search;

/* n goes forwards, N backwards. */
key_action repeat_search;

#endif
