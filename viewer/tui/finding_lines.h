/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Findings on the overview, and the way from each to its evidence. */
#ifndef EARVIEW_TUI_FINDING_LINES_H
#define EARVIEW_TUI_FINDING_LINES_H

#include "viewer/findings/findings.h"
#include "viewer/tui/app.h"

/* A line's item is the index of its finding. `findings` is NULL while they are `pending`, and if
   the user stopped the search. */
void add_finding_lines(struct grid *grid, const struct findings *findings, bool pending);

void add_open_questions(struct grid *grid, const struct findings *findings);

void describe_finding(const struct finding *finding, struct details *details);

void open_evidence(struct app *app, const struct finding *finding);

#endif
