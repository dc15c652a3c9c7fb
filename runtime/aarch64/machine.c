/* SPDX-License-Identifier: MIT */
#include "runtime/machine.h"

#include <sys/auxv.h>

bool ear_has_sve;

/* The control register is the upper half. */
uint64_t ear_set_floating_point(uint64_t status)
{
    uint64_t control, flags;
    __asm__ volatile("mrs %0, fpcr; mrs %1, fpsr; msr fpcr, %2; msr fpsr, %3"
                     : "=&r"(control), "=&r"(flags)
                     : "r"(status >> 32), "r"(status & UINT32_MAX));
    return control << 32 | flags;
}

/* No register describes the TLBs, or tells a guest from its host. */
struct ear_tlb_shape ear_machine_tlb(unsigned level)
{
    (void)level;
    return (struct ear_tlb_shape){0, 0};
}

uint64_t ear_machine_slow_timer_hz(void)
{
    uint64_t rate;
    __asm__("mrs %0, cntfrq_el0" : "=r"(rate));
    return rate;
}

bool ear_machine_is_virtual(void)
{
    return false;
}

const char *ear_machine_start(void)
{
    ear_has_sve = getauxval(AT_HWCAP) & HWCAP_SVE;
    return NULL;
}
