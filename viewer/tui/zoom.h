/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Opens a view of just the samples that a row stands for. */
#ifndef EARVIEW_TUI_ZOOM_H
#define EARVIEW_TUI_ZOOM_H

#include "viewer/tui/app.h"

/* These narrow a view that was just pushed. */
void narrow_to_same(struct app *app, struct view *view, enum column key, const struct place *place);
void narrow_to_addresses(struct view *view, struct range addresses);
void narrow_to_times(struct view *view, struct range times); /* and adds them to its crumb */

/* Pushes a view of a row of a result. */
struct view *zoom_to_row(struct app *app, const struct screen *screen, const struct result *result,
                         const struct row *row);

/* The same, on the screen that suits the result's first key. It serves as a screen's `enter`. */
void zoom_to_line(struct app *app, struct view *view, const struct grid_line *line);

/* The addresses of a row: its bin, less what the zoom has left out. */
struct range row_addresses(const struct view *view, const struct result *result,
                           const struct row *row);

/* "page" or "cache line"; NULL unless bins of that size are something that the machine knows. */
const char *bin_unit(const struct app *app, struct bins bins);

/* These act on the cursor's line. */
key_action zoom_to_overview, zoom_to_source, zoom_to_cache_line;

/* Opens a table of the view's own samples. */
key_action zoom_to_table;

#endif
