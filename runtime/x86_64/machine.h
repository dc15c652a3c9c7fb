/* SPDX-License-Identifier: MIT */
/* Included by runtime/machine.h, which has the contracts. */
#ifndef EAR_X86_64_MACHINE_H
#define EAR_X86_64_MACHINE_H

#define EAR_RELOCATION_CALL R_X86_64_JUMP_SLOT
#define EAR_RELOCATION_GOT R_X86_64_GLOB_DAT
#define EAR_RELOCATION_POINTER R_X86_64_64

/* For sample_regs_user. */
#define EAR_SAMPLED_STACK_POINTER (1u << 7)

#define EAR_ADDRESS_BITS 47
#define EAR_TLS_DIRECTION (-1)
#define EAR_WIDEST_VECTORS __attribute__((target_clones("avx2", "default")))
#define EAR_QUIET_FLOATING_POINT 0x1f80

/* What compiled code has pushed when it calls a hook. */
struct ear_hook_frame {
    const struct ear_hook_note *return_address;
    int64_t first, second;
};

/* The no-op that a hook returns to. */
struct __attribute__((packed)) ear_hook_note {
    uint8_t opcode[3];
    uint8_t hook;
    int32_t operand; /* a number, or a record's offset from this field */
};

/* Set before the first hook: the bytes that XSAVE needs, or 0 to use FXSAVE. */
extern uint32_t ear_xsave_size;

/* In an executable, lld has already made it an offset from the thread pointer. */
static inline ptrdiff_t ear_thread_local_offset(const void *listed, ptrdiff_t block)
{
    return (ptrdiff_t)listed + ((ptrdiff_t)listed < 0 ? 0 : block);
}

static inline __attribute__((always_inline)) void
ear_store_thread_word(ptrdiff_t base, size_t offset, uint64_t value)
{
    __asm__ volatile("mov %0, %%fs:(%1)" : : "r"(value), "r"(base + (ptrdiff_t)offset) : "memory");
}

static inline uint64_t ear_ticks(void)
{
    return __builtin_ia32_rdtsc();
}

static inline uint16_t ear_core(void)
{
    unsigned processor;
    __builtin_ia32_rdtscp(&processor);
    return processor & 0xfff;
}

/* The timed code lies in one cache line, so that fetching it is not timed. */
static inline struct ear_timing ear_time_read(const void *address)
{
    uint32_t start_low, start_high, end_low, end_high;
    __asm__ volatile(".p2align 5; lfence; rdtsc; lfence; mov %%eax, %0; mov %%edx, %1;"
                     "movzbl (%4), %%eax; lfence; rdtsc"
                     : "=&r"(start_low), "=&r"(start_high), "=&a"(end_low), "=&d"(end_high)
                     : "r"(address)
                     : "memory");
    return (struct ear_timing){(uint64_t)start_high << 32 | start_low,
                               (uint64_t)end_high << 32 | end_low};
}

static inline long ear_syscall(long number, long a, long b, long c, long d, long e)
{
    register long fourth __asm__("r10") = d, fifth __asm__("r8") = e, sixth __asm__("r9") = 0;
    long result;
    __asm__ volatile("syscall"
                     : "=a"(result)
                     : "a"(number), "D"(a), "S"(b), "d"(c), "r"(fourth), "r"(fifth), "r"(sixth)
                     : "rcx", "r11", "memory");
    return result;
}

#endif
