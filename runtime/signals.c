/* SPDX-License-Identifier: MIT */
#include "runtime/signals.h"

#include <pthread.h>
#include <sys/syscall.h>

#include "runtime/run.h"

#define BIT(number) ((uint64_t)1 << ((number)-1))
/* Libraries catch these only to print a backtrace, and a fault cannot wait. */
#define DUMPING_SIGNALS                                                                            \
    (BIT(SIGQUIT) | BIT(SIGILL) | BIT(SIGTRAP) | BIT(SIGABRT) | BIT(SIGBUS) | BIT(SIGFPE) |        \
     BIT(SIGSEGV) | BIT(SIGXCPU) | BIT(SIGXFSZ) | BIT(SIGSYS))

/* Holding them takes two system calls, which other programs are spared. */
static _Atomic bool has_handlers;

static _Thread_local struct {
    uint64_t mask_before;
    unsigned depth;
    bool is_masked;
} holding;

void ear_before_signal(int number, void (*handler)(int))
{
    if (number > 0 && number < NSIG && !(BIT(number) & DUMPING_SIGNALS) && handler != SIG_DFL &&
        handler != SIG_IGN)
        has_handlers = true;
}

void ear_before_sigaction(int number, const struct sigaction *action)
{
    if (action)
        ear_before_signal(number, action->sa_handler);
}

void ear_before_cancel_type(int type)
{
    if (type == PTHREAD_CANCEL_ASYNCHRONOUS)
        has_handlers = true;
}

/* The C library's own call would let its signal for cancellation through. */
static void change_mask(int how, uint64_t mask, uint64_t *before)
{
    ear_syscall(SYS_rt_sigprocmask, how, (long)&mask, (long)before, sizeof mask, 0);
}

void ear_hold_signals(void)
{
    if (holding.depth == 0 && atomic_load_explicit(&has_handlers, memory_order_relaxed)) {
        change_mask(SIG_BLOCK, ~DUMPING_SIGNALS, &holding.mask_before);
        holding.is_masked = true;
    }
    holding.depth++;
}

void ear_leave_engine(void)
{
    holding.depth--;
}

void ear_unmask_signals(void)
{
    if (holding.depth > 0 || !holding.is_masked)
        return;
    holding.is_masked = false;
    change_mask(SIG_SETMASK, holding.mask_before, NULL);
}

void ear_allow_signals(void)
{
    ear_leave_engine();
    ear_unmask_signals();
}

void ear_call_engine(void (*function)(void *), void *argument)
{
    ear_hold_signals();
    ear_call_library(function, argument);
    ear_allow_signals();
}

void ear_check_engine_was_left_whole(void)
{
    if (holding.depth > 0)
        ear_fail("a signal handler interrupted the engine, and did not return");
}
