/* SPDX-License-Identifier: MIT */
/* Comes first in all code that hooks reach. GCC calls these to copy or clear a large struct, and
   the C library's use vector registers, so hook.S has others. */
#ifndef EAR_AARCH64_HOOK_STRINGS_H
#define EAR_AARCH64_HOOK_STRINGS_H

void *memcpy(void *, const void *, __SIZE_TYPE__) __asm__("ear_hook_memcpy");
void *memset(void *, int, __SIZE_TYPE__) __asm__("ear_hook_memset");

#endif
