/* SPDX-License-Identifier: MIT */
/* Included by runtime/machine.h, which has the contracts. */
#ifndef EAR_AARCH64_MACHINE_H
#define EAR_AARCH64_MACHINE_H

#include <sys/syscall.h>

#define EAR_RELOCATION_CALL R_AARCH64_JUMP_SLOT
#define EAR_RELOCATION_GOT R_AARCH64_GLOB_DAT
#define EAR_RELOCATION_POINTER R_AARCH64_ABS64

/* For sample_regs_user. */
#define EAR_SAMPLED_STACK_POINTER (1u << 31)

#define EAR_ADDRESS_BITS 48
#define EAR_TLS_DIRECTION 1
#define EAR_WIDEST_VECTORS
#define EAR_QUIET_FLOATING_POINT 0

/* The values are where compiled code has put them. */
struct ear_hook_frame {
    const struct ear_hook_note *return_address;
    int64_t first, second;
};

/* What a hook returns to. */
struct ear_hook_note {
    uint32_t branch, hook;
    int32_t operand; /* a number, or a record's offset from this field */
};

/* Set before the first hook. */
extern bool ear_has_sve;

/* Replaces the number, which comes before the five arguments, by the result. */
void ear_enter_kernel(void *words);

static inline ptrdiff_t ear_thread_local_offset(const void *listed, ptrdiff_t block)
{
    (void)block;
    return ((ptrdiff_t(*)(void))(uintptr_t)listed)();
}

static inline void ear_store_thread_word(ptrdiff_t base, size_t offset, uint64_t value)
{
    __atomic_store_n((uint64_t *)((char *)__builtin_thread_pointer() + base + offset), value,
                     __ATOMIC_RELAXED);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

static inline uint64_t ear_ticks(void)
{
    uint64_t ticks;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
}

static inline struct ear_timing ear_time_read(const void *address)
{
    uint64_t start, end;
    __asm__ volatile(".p2align 6; dsb ld; isb; mrs %0, cntvct_el0; isb;"
                     "ldrb %w1, [%2]; dsb ld; isb; mrs %1, cntvct_el0"
                     : "=&r"(start), "=&r"(end)
                     : "r"(address)
                     : "memory");
    return (struct ear_timing){start, end};
}

/* The kernel discards what only SVE registers hold. */
static inline long ear_syscall(long number, long a, long b, long c, long d, long e)
{
    long words[] = {number, a, b, c, d, e};
    if (ear_has_sve)
        ear_call_library(ear_enter_kernel, words);
    else
        ear_enter_kernel(words);
    return words[0];
}

static inline uint16_t ear_core(void)
{
    unsigned core = 0;
    ear_syscall(SYS_getcpu, (long)&core, 0, 0, 0, 0);
    return (uint16_t)core;
}

#endif
