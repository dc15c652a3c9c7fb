/* SPDX-License-Identifier: MIT */
/* What an MPI launcher's variables tell of this process. Not for hooks. */
#ifndef EAR_JOB_H
#define EAR_JOB_H

/* The ranks of this job on this node; 1 outside a job. */
unsigned ear_ranks_on_node(void);

#endif
