/* SPDX-License-Identifier: MIT */
/* Memory whose allocation was not seen, such as a host's from before it opened the first traced
   library, is called after the pointer that reaches it. Safe in hooks. */
#ifndef EAR_POINTERS_H
#define EAR_POINTERS_H

#include "runtime/abi.h"

/* For a site that has its id. 0 if its expression starts with no name. */
uint32_t ear_object_behind(const struct ear_site *site);

#endif
