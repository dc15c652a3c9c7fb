/* SPDX-License-Identifier: MIT */
/* All that depends on the processor, with the folder named after it. Safe in hooks. */
#ifndef EAR_MACHINE_H
#define EAR_MACHINE_H

#include <elf.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define EAR_LINE_SIZE 64u

struct ear_timing {
    uint64_t start, end;
};

/* Lets a hook run code that may use any register. Slow. */
void ear_call_library(void (*function)(void *), void *argument);

/* Each machine's header defines these, and:
   - EAR_RELOCATION_*, the types of relocation that bind a symbol;
   - EAR_ADDRESS_BITS, of the addresses that a program is given;
   - EAR_TLS_DIRECTION, 1 if thread-local data lies above the thread pointer, else -1;
   - EAR_WIDEST_VECTORS, for a function that is compiled for each width and chosen at load time;
   - ear_hook_frame and ear_hook_note, which compiled code gives a hook. */

/* From the thread pointer, for an ear_global's address and the offset of its module's block. */
static inline ptrdiff_t ear_thread_local_offset(const void *listed, ptrdiff_t block);
static inline void ear_store_thread_word(ptrdiff_t base, size_t offset, uint64_t value);
static inline uint64_t ear_ticks(void);
static inline uint16_t ear_core(void);
/* Times a read of `address` when all earlier work is done. */
static inline struct ear_timing ear_time_read(const void *address);
/* Leaves errno alone: a failure is a small negative number. */
static inline long ear_syscall(long number, long a, long b, long c, long d, long e);

#if defined __x86_64__
#include "runtime/x86_64/machine.h"
#elif defined __aarch64__
#include "runtime/aarch64/machine.h"
#else
#error "eartrace runs on x86-64 and AArch64"
#endif

static inline void *ear_record_of(const struct ear_hook_note *note)
{
    return (char *)note + offsetof(struct ear_hook_note, operand) + note->operand;
}

/* Saves the program's registers, and calls ear_run_hook. */
void ear_hook_entry(void);
void ear_run_hook(struct ear_hook_frame *frame);

static inline char *ear_thread_pointer(void)
{
    return __builtin_thread_pointer();
}

/* Not for hooks. Sets the floating-point modes and flags, and returns what they were. */
uint64_t ear_set_floating_point(uint64_t status);

struct ear_tlb_shape {
    uint32_t entries, ways; /* 0: not known */
};

/* Not for hooks. The data TLB of level 1 or 2, for small pages. */
struct ear_tlb_shape ear_machine_tlb(unsigned level);

/* Not for hooks. The ticks in a second; 0 where they come about as fast as the core's cycles. */
uint64_t ear_machine_slow_timer_hz(void);

/* Not for hooks. False if it is not known. */
bool ear_machine_is_virtual(void);

/* Not for hooks. Returns why this processor cannot be traced, or null. */
const char *ear_machine_start(void);

#endif
