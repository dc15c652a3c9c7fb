/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Prints how often one call seemed to come from another place. */
#include <stdio.h>

enum { CALLS = 100000 };

static void *volatile latest;
static volatile int changes;

static __attribute__((noinline)) void note_caller(void)
{
    void *caller = __builtin_return_address(0);
    changes += caller != latest;
    latest = caller;
}

static void (*volatile pointer)(void) = note_caller;

static __attribute__((noinline)) void call_through_pointer(void)
{
    for (int i = 0; i < CALLS; i++)
        pointer();
}

int main(void)
{
    for (int i = 0; i < CALLS; i++)
        note_caller();
    call_through_pointer();
    printf("%d\n", changes);
}
