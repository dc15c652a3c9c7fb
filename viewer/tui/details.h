/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The pane below a grid, which says more about the cursor's line than its cells have room for. */
#ifndef EARVIEW_TUI_DETAILS_H
#define EARVIEW_TUI_DETAILS_H

#include "viewer/tui/grid.h"

/* It owns its texts. A zeroed one is empty, and takes no room. */
struct details {
    char *title;
    LIST(char *) paragraphs;
    bool wrapped; /* or else each paragraph is cut to a row */
};

void details_free(struct details *details);

void details_add(struct details *details, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Adds the object and the access. */
void describe_place(const struct place *place, struct details *details);

/* Adds the object, the totals and the costliest access, as far as the line has them. */
void describe_line(const struct grid_line *line, struct details *details);

/* The rows that it needs, with its rule. */
int details_height(const struct details *details);

void details_draw(const struct details *details, int y, int height);

#endif
