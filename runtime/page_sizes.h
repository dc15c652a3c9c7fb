/* SPDX-License-Identifier: MIT */
/* Whether a sampled address lies on huge pages. For the recorder. */
#ifndef EAR_PAGE_SIZES_H
#define EAR_PAGE_SIZES_H

#include "runtime/trace/samples.h"

/* Flags the samples in large mappings, as far as it is known. */
void ear_flag_page_sizes(struct ear_sample *samples, size_t count);

#endif
