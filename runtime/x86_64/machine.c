/* SPDX-License-Identifier: MIT */
#include "runtime/machine.h"

#include <cpuid.h>
#include <stddef.h>
#include <xmmintrin.h>

#define CPUID_HYPERVISOR (1u << 31)
#define CPUID_RDTSCP (1u << 27)
#define CPUID_L2_TLB_TIMES_32 (1u << 14)

uint32_t ear_xsave_size;

uint64_t ear_set_floating_point(uint64_t status)
{
    unsigned before = _mm_getcsr();
    _mm_setcsr((unsigned)status);
    return before;
}

static struct ear_tlb_shape amd_tlb(unsigned level)
{
    /* By the second level's code for them. A range stands as its lower end. */
    static const uint8_t ways[16] = {0, 1, 2, 3, 4, 6, 8, 0, 16, 0, 32, 48, 64, 96, 128, 0};
    unsigned a = 0, b = 0, c = 0, d = 0;
    __get_cpuid(0x80000004 + level, &a, &b, &c, &d);
    unsigned entries = b >> 16 & (level == 1 ? 0xff : 0xfff);
    if (level == 1)
        return (struct ear_tlb_shape){entries, b >> 24 == 0xff ? entries : b >> 24};
    unsigned code = b >> 28;
    /* Hypervisors may hide the flag for this, but no second level is that small. */
    if (entries < 256 || (__get_cpuid(0x80000021, &a, &b, &c, &d) && (a & CPUID_L2_TLB_TIMES_32)))
        entries *= 32;
    return (struct ear_tlb_shape){entries, code == 0xf ? entries : ways[code]};
}

/* Each subleaf describes one TLB. The first that takes loads from small pages is the one. */
static struct ear_tlb_shape intel_tlb(unsigned level)
{
    enum { DATA = 1, UNIFIED = 3, LOAD_ONLY = 4 };
    unsigned last = 0, a = 0, b = 0, c = 0, d = 0;
    for (unsigned leaf = 0; leaf <= last && __get_cpuid_count(0x18, leaf, &a, &b, &c, &d); leaf++) {
        last = leaf == 0 ? a & 0xff : last;
        unsigned kind = d & 0x1f;
        if ((kind == DATA || kind == UNIFIED || kind == LOAD_ONLY) && (d >> 5 & 7) == level &&
            (b & 1))
            return (struct ear_tlb_shape){(b >> 16) * c, b >> 16};
    }
    return (struct ear_tlb_shape){0, 0};
}

struct ear_tlb_shape ear_machine_tlb(unsigned level)
{
    struct ear_tlb_shape shape = amd_tlb(level);
    return shape.entries ? shape : intel_tlb(level);
}

uint64_t ear_machine_slow_timer_hz(void)
{
    return 0;
}

bool ear_machine_is_virtual(void)
{
    unsigned a = 0, b = 0, c = 0, d = 0;
    __cpuid(1, a, b, c, d);
    return c & CPUID_HYPERVISOR;
}

const char *ear_machine_start(void)
{
    unsigned a = 0, b = 0, c = 0, d = 0;
    __cpuid(0x80000001, a, b, c, d);
    if (!(d & CPUID_RDTSCP))
        return "this processor has no RDTSCP instruction";
    __cpuid(1, a, b, c, d);
    /* hook.S saves up to AVX-512, which ends here in the standard layout. */
    ear_xsave_size = c & bit_OSXSAVE ? 2688 : 0;
    return NULL;
}
