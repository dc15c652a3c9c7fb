/* SPDX-License-Identifier: MIT */
/* All that depends on the processor, with hook_x86_64.S. Safe in hooks. */
#ifndef EAR_MACHINE_H
#define EAR_MACHINE_H

#include <elf.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define EAR_RELOCATION_CALL R_X86_64_JUMP_SLOT
#define EAR_RELOCATION_GOT R_X86_64_GLOB_DAT
#define EAR_RELOCATION_POINTER R_X86_64_64
#define EAR_RELOCATION_TLS_OFFSET R_X86_64_TPOFF64

/* For sample_regs_user. */
#define EAR_SAMPLED_STACK_POINTER (1u << 7)

#define EAR_LINE_SIZE 64u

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

static inline void *ear_record_of(const struct ear_hook_note *note)
{
    return (char *)note + offsetof(struct ear_hook_note, operand) + note->operand;
}

/* Saves the program's registers, and calls ear_run_hook. */
void ear_hook_entry(void);
void ear_run_hook(struct ear_hook_frame *frame);

/* Lets a hook run code that may use any register. Slow. */
void ear_call_library(void (*function)(void *), void *argument);

/* Set before the first hook: the bytes that XSAVE needs, or 0 to use FXSAVE. */
extern uint32_t ear_xsave_size;

static inline char *ear_thread_pointer(void)
{
    return __builtin_thread_pointer();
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

struct ear_timing {
    uint64_t start, end;
};

/* Times a read of `address` when all earlier work is done. The timed code lies in one cache line,
   so that fetching it is not timed. */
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

/* Leaves errno alone: a failure is a small negative number. */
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

/* Not for hooks. Sets the floating-point modes and flags, and returns what they were. */
unsigned ear_set_floating_point(unsigned status);
#define EAR_QUIET_FLOATING_POINT 0x1f80

struct ear_tlb_shape {
    uint32_t entries, ways; /* 0: not known */
};

/* Not for hooks. The data TLB of level 1 or 2, for small pages. */
struct ear_tlb_shape ear_machine_tlb(unsigned level);

/* Not for hooks. Returns why this processor cannot be traced, or null. */
const char *ear_machine_start(void);

#endif
