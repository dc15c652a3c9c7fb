/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Hands the terminal to the user's editor. */
#ifndef EARVIEW_TUI_EDITOR_H
#define EARVIEW_TUI_EDITOR_H

/* Waits for it. Returns NULL, or a message that the caller frees. */
char *run_editor(const char *path, unsigned line);

#endif
