/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads the trace without freezing the screen: a long scan shows its progress and heeds keys. */
#ifndef EARVIEW_TUI_LOADING_H
#define EARVIEW_TUI_LOADING_H

#include "viewer/tui/app.h"

/* Watches the scans between begin and end. */
struct watch {
    struct app *app;
    const char *activity;
    bool in_background; /* the screen is usable, so no key has to wait for the scan */
    double start, last_drawn;
    bool only_moves_deferred;
};

void watch_begin(struct watch *watch);

/* Returns false if the user stopped the scans, whose results are then partial. */
bool watch_end(struct watch *watch);

/* Brings the top view up to date, unless the user stops it. */
void load_view(struct app *app);

#endif
