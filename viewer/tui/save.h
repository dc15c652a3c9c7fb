/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Saves a screen as text, with the lines that are scrolled out of sight. */
#ifndef EARVIEW_TUI_SAVE_H
#define EARVIEW_TUI_SAVE_H

#include "viewer/tui/app.h"

/* Asks for the file's name. It never replaces a file. */
key_action save_view;

#endif
