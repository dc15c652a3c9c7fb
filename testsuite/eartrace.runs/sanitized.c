/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The linker puts these into a runtime that is built with a sanitizer. */
#include "runtime/machine.h"

void real_hook(void *frame) __asm__("__real_ear_run_hook");
void wrapped_hook(struct ear_hook_frame *frame) __asm__("__wrap_ear_run_hook");

/* A sanitizer's own code may use any register. */
void wrapped_hook(struct ear_hook_frame *frame)
{
    ear_call_library(real_hook, frame);
}

void real_drain(void *caller) __asm__("__real_pmu_drain_all");
void wrapped_drain(void *caller) __asm__("__wrap_pmu_drain_all");

/* ThreadSanitizer frees memory on a new thread before it is ready to follow that thread. */
void wrapped_drain(void *caller)
{
    if (caller)
        real_drain(caller);
}
