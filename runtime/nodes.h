/* SPDX-License-Identifier: MIT */
/* The machine's NUMA nodes, and which of them holds a sampled page. For the recorder. */
#ifndef EAR_NODES_H
#define EAR_NODES_H

#include "runtime/trace/samples.h"

#define EAR_NODE_BATCH 256

bool ear_has_several_nodes(void);

/* Adds the INFO row `node_cores`. */
void ear_define_nodes(void);

/* Sets the `node` of at most EAR_NODE_BATCH samples: UINT16_MAX where the kernel does not tell. */
void ear_find_nodes(struct ear_sample *samples, size_t count);

#endif
