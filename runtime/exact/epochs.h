/* SPDX-License-Identifier: MIT */
/* Finds the lines that were contended in an epoch. At its end each thread merges the lines that it
   touched into the shared pages, so the outcome does not depend on who ran when. */
#ifndef EAR_EXACT_EPOCHS_H
#define EAR_EXACT_EPOCHS_H

#include "runtime/exact/model.h"

/* Settles the model's lines with numbers from `first` to `last`. */
void exact_settle_lines(struct exact_model *model, uint64_t first, uint64_t last);

/* Settles all, and merges. More may follow in the same epoch. */
void exact_merge_epoch(struct exact_model *model);

/* Records the contention that merging has found. Call it before details are overwritten. */
void exact_judge_pages(void);

/* For a forked child. */
void exact_forget_epochs(void);

#endif
