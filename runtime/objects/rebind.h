/* SPDX-License-Identifier: MIT */
/* Points other modules at the runtime, as the dynamic loader would have, had it been there first.
 */
#ifndef EAR_REBIND_H
#define EAR_REBIND_H

#include <link.h>

/* Binds a module's allocator calls to the stand-ins. */
void ear_rebind(const struct dl_phdr_info *module);

/* Finds where the runtime's own allocator calls go. Call it first. */
void ear_find_original_allocators(void);

#endif
