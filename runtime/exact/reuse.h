/* SPDX-License-Identifier: MIT */
/* Estimates, for a miss-ratio curve, how many other lines a thread touches between two uses of one.
   Of the lines that miss L1, those whose hash is below a limit are followed, and stand for the
   rest. */
#ifndef EAR_EXACT_REUSE_H
#define EAR_EXACT_REUSE_H

#include "runtime/exact/accounts.h"

#define EXACT_FOLLOWED_LINES 4096u
#define EXACT_REUSE_TIMES (8 * EXACT_FOLLOWED_LINES)
#define EXACT_TIMES_PER_BLOCK 512u

struct exact_reuse {
    unsigned thinning; /* one line in 2 to this power is followed */
    uint32_t count, now, uses;
    struct exact_followed {
        uint64_t hash; /* 0: none */
        uint32_t time;
    } lines[2 * EXACT_FOLLOWED_LINES];
    /* A bit for each time that is some line's last, and their counts. */
    uint64_t last_uses[EXACT_REUSE_TIMES / 64];
    uint16_t block_counts[EXACT_REUSE_TIMES / EXACT_TIMES_PER_BLOCK];
    uint64_t oldest_first[EXACT_FOLLOWED_LINES]; /* while it is rebuilt */
};

/* No stride lines up with it, and yet each run of 64 lines has its exact share below any limit down
   to a 64th. So an array is measured without the noise of a random choice. */
static inline uint64_t exact_line_hash(uint64_t line)
{
    uint64_t run = line / 64 * 0x9e3779b97f4a7c15u;
    return (run ^ run >> 32) * 0xd6e8feb86659fd93u + line * ((uint64_t)39 << 58);
}

static inline bool exact_is_followed(const struct exact_reuse *reuse, uint64_t hash)
{
    return hash <= UINT64_MAX >> reuse->thinning;
}

/* For an L1 miss of a line that is followed. */
void exact_follow_miss(struct exact_model *model, uint64_t hash, struct exact_account *account);

/* For a sampled access that is about to hit this slot of L1. */
void exact_follow_hit(struct exact_model *model, size_t slot, uint64_t weight,
                      struct exact_account *account);

#endif
