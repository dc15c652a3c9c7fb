/* SPDX-License-Identifier: GPL-3.0-or-later */
/* MuMMI's ranking: from the counters' shares in several models to the few to work on. */
#ifndef EARVIEW_MODEL_RANKING_H
#define EARVIEW_MODEL_RANKING_H

#include "viewer/model/model.h"

struct ranking {
    /* Given. The models come in order of importance: runtime, node, CPU and memory power. */
    text_list models, counters;
    double shares[MOST_TARGETS][MOST_COUNTERS];        /* in any unit; found: percent of a model */
    double correlations[MOST_COUNTERS][MOST_COUNTERS]; /* 0 or NAN: none is known */
    /* Found. */
    size_t merged[MOST_COUNTERS], merged_count;
    size_t pruned_by[MOST_COUNTERS]; /* by counter; NO_COUNTER if it survives */
    bool leads[MOST_COUNTERS];       /* some model */
};

void ranking_find(struct ranking *ranking, double prune_at);

/* A model's next counter by share that is not taken, which it then is; NO_COUNTER once shares are
   0. */
size_t ranking_next(const struct ranking *ranking, size_t model, bool is_taken[MOST_COUNTERS]);

static inline bool ranking_is_final(const struct ranking *ranking, size_t counter)
{
    return ranking->leads[counter] && ranking->pruned_by[counter] == NO_COUNTER;
}

/* What usually lowers the cost that a counter of this name stands for. */
const char *recommendation_for(const char *counter);

#endif
