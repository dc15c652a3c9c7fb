/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Names addresses as the source would: x[4096..8191]. */
#ifndef EARVIEW_QUERY_ELEMENTS_H
#define EARVIEW_QUERY_ELEMENTS_H

#include "viewer/query/query.h"

/* The size of each object's elements, as most of the accesses that index it see them. */
struct elements {
    const struct catalog *catalog;
    struct registry by_identity;
};

struct elements *elements_find(struct trace *trace);
void elements_free(struct elements *elements);

/* NOT_KNOWN if the object is not an array. */
uint64_t element_size(const struct elements *elements, const struct object *object);

/* Names the part of `object` within `range`, given the lowest and highest address sampled there.
   Gives a byte offset if the elements are not known, and the bare name if the block is not. The
   caller frees the text. */
char *elements_label(const struct elements *elements, const struct object *object,
                     struct range range, struct range sampled);

#endif
