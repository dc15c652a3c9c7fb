/* SPDX-License-Identifier: MIT */
/* What a launcher's variables tell of this process and its job. Not for hooks. */
#ifndef EAR_JOB_H
#define EAR_JOB_H

#include <stdbool.h>

struct ear_job {
    bool is_rank;          /* of a parallel job */
    unsigned rank, ranks;  /* `ranks` is 0 if not known */
    bool is_chosen;        /* by EAR_RANKS */
    unsigned chosen_ranks; /* at least 1 */
    bool speaks_for_node;  /* false if another rank there is sure to */
};

extern struct ear_job ear_job;

/* Silences all ranks but the first. */
void ear_read_job(void);

/* Takes EAR_RANKS, and silences all but the first rank that it names. False if it is not valid, or
   names no rank of the job. */
bool ear_choose_ranks(const char *list);

/* Defines the INFO rows that tell one job's ranks from another's. */
void ear_describe_job(void);

/* The ranks of this job on this node; 1 outside a job. */
unsigned ear_ranks_on_node(void);

#endif
