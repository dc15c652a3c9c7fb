/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The linker puts these into a runtime that is built with a sanitizer. */
#include <link.h>
#include <string.h>
#include <sys/mman.h>

#include "runtime/machine.h"

void real_hook(void *frame) __asm__("__real_ear_run_hook");
void wrapped_hook(struct ear_hook_frame *frame) __asm__("__wrap_ear_run_hook");

/* A sanitizer's own code may use any register. */
void wrapped_hook(struct ear_hook_frame *frame)
{
    ear_call_library(real_hook, frame);
}

/* ThreadSanitizer frees memory on a new thread before it is ready to follow that thread. */
void real_drain(void *caller) __asm__("__real_pmu_drain_all");
void wrapped_drain(void *caller) __asm__("__wrap_pmu_drain_all");

void wrapped_drain(void *caller)
{
    if (caller)
        real_drain(caller);
}

void real_release(void *model, uintptr_t start, size_t size) __asm__("__real_exact_release");
void wrapped_release(void *model, uintptr_t start, size_t size) __asm__("__wrap_exact_release");

void wrapped_release(void *model, uintptr_t start, size_t size)
{
    if (model)
        real_release(model, start, size);
}

void *real_map(size_t size) __asm__("__real_ear_map");
void *wrapped_map(size_t size) __asm__("__wrap_ear_map");

/* A sanitizer must see new pages, or it takes them for what was there before. */
void *wrapped_map(size_t size)
{
    void *pages = real_map(size);
    if (pages && mmap(pages, size, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0) == pages)
        madvise(pages, size, MADV_NOHUGEPAGE);
    return pages;
}

void real_rebind(const struct dl_phdr_info *module) __asm__("__real_ear_rebind");
void wrapped_rebind(const struct dl_phdr_info *module) __asm__("__wrap_ear_rebind");

/* ThreadSanitizer maps memory while it looks into a race, and must not come back into itself. */
void wrapped_rebind(const struct dl_phdr_info *module)
{
    if (!strstr(module->dlpi_name, "libtsan"))
        real_rebind(module);
}
