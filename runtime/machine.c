/* SPDX-License-Identifier: MIT */
#include "runtime/machine.h"

#include <cpuid.h>
#include <stddef.h>
#include <xmmintrin.h>

#define CPUID_RDTSCP (1u << 27)

uint32_t ear_xsave_size;

unsigned ear_set_floating_point(unsigned status)
{
    unsigned before = _mm_getcsr();
    _mm_setcsr(status);
    return before;
}

const char *ear_machine_start(void)
{
    unsigned a = 0, b = 0, c = 0, d = 0;
    __cpuid(0x80000001, a, b, c, d);
    if (!(d & CPUID_RDTSCP))
        return "this processor has no RDTSCP instruction";
    __cpuid(1, a, b, c, d);
    /* hook_x86_64.S saves up to AVX-512, which ends here in the standard layout. */
    ear_xsave_size = c & bit_OSXSAVE ? 2688 : 0;
    return NULL;
}
