/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the histogram and the heat map share: a line for each object in each bin, bins that follow
   the zoom, and the keys that change them. */
#ifndef EARVIEW_TUI_ADDRESS_ROWS_H
#define EARVIEW_TUI_ADDRESS_ROWS_H

#include "viewer/tui/app.h"

/* As the user asked; or else at most about `count`, stopping at pages and at cache lines. */
struct bins choose_bins(struct app *app, const struct view *view, const struct selection *selection,
                        int count, uint64_t most);

/* Such as "4 KiB page", for the caller to free. */
char *describe_bins(const struct app *app, struct bins bins);

/* Such as x[4096..8191], for the caller to free. */
char *row_label(struct app *app, const struct view *view, const struct result *result,
                const struct row *row);

/* Folds the empty range between two rows, if there is one, into a line. */
void add_gap(struct view *view, const struct result *result, const struct row *a,
             const struct row *b);

/* Zooms to the row's object, or within an object to `row` of `result`. */
void zoom_to_bin(struct app *app, const struct view *view, const struct result *result,
                 const struct row *row);

/* Returns whether the line holds the address. Does nothing with NOT_KNOWN. */
bool place_cursor_near(struct view *view, uint64_t address);

key_action scale_bins, ask_for_bins, go_to_address;

#define ADDRESS_BINDINGS                                                                           \
    {{'+', '-', '='}, scale_bins, "+ -", "bins", .help = "double or halve the bin size"},          \
        {{'b', 'B'}, ask_for_bins, .help = "type the number of bins, or their size"},              \
    {                                                                                              \
        {'g'}, go_to_address, .help = "go to an address, or to an element's number"                \
    }

#endif
