/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Each stretch of a scenario makes a different number of stores. */
#include <setjmp.h>

#include "scenarios.h"

static volatile int yes = 1;

void nested(void)
{
    touch(1);
#pragma ear begin("outer")
    touch(2);
#pragma ear begin("inner")
    touch(4);
#pragma ear end
    touch(8);
#pragma ear end
    touch(16);
}

void in_callee(void)
{
#pragma ear begin("caller")
    nested();
#pragma ear end
}

void unnamed(void)
{
#pragma ear begin
    cell = 1;
#pragma ear end
    cell = 2;
}

static void leave_by_return(void)
{
#pragma ear begin("return")
    touch(1);
    if (yes)
        return;
    touch(100);
#pragma ear end
}

void ways_out(void)
{
    leave_by_return();
    touch(100);
    for (int i = 0; i < 5; i++) {
        touch(100);
#pragma ear begin("loop")
        touch(1);
        if (i < 2 * yes)
            continue;
        if (i == 3 * yes)
            break;
        touch(10);
#pragma ear end
    }
    touch(100);
#pragma ear begin("goto")
#pragma ear begin("both")
    touch(3);
    if (yes)
        goto out;
#pragma ear end
    touch(100);
#pragma ear end
out:
    touch(100);
#pragma ear begin("exit")
    touch(4);
    exit(EXIT_SUCCESS);
#pragma ear end
}

static jmp_buf landing;

static OPAQUE void jump_back(void)
{
#pragma ear begin("left")
    touch(1);
    longjmp(landing, 1);
#pragma ear end
}

void long_jump(void)
{
#pragma ear begin("outer")
    if (!setjmp(landing))
        jump_back();
    touch(2);
#pragma ear end
    touch(4);
}

static void descend(int depth)
{
#pragma ear begin("level")
    touch(1);
    if (depth > 1)
        descend(depth - 1);
    touch(1);
#pragma ear end
}

void recursion(void)
{
    descend(1000 * yes);
    touch(7);
}

void team(void)
{
    touch(1);
#pragma ear begin("serial")
    touch(2);
#pragma omp parallel num_threads(3)
    touch(4L << omp_get_thread_num());
#pragma ear end
#pragma omp parallel num_threads(3) default(shared)
    touch(100);
}

void tasks(void)
{
#pragma ear begin("serial")
#pragma omp parallel num_threads(3)
#pragma omp single
    {
        for (int i = 0; i < 50; i++) {
#pragma omp task
            touch(2);
        }
#pragma omp task if (0)
        touch(20);
    }
#pragma ear end
}

void constructs(void)
{
#pragma ear begin("dynamic")
#pragma omp parallel for schedule(dynamic) num_threads(3)
    for (int i = 0; i < 30; i++)
        touch(1);
#pragma ear end
#pragma ear begin("sections")
#pragma omp parallel sections num_threads(2)
    {
        touch(1);
#pragma omp section
        touch(2);
    }
#pragma ear end
#pragma ear begin("league")
#pragma omp teams distribute parallel for num_teams(2) num_threads(2)
    for (int i = 0; i < 40; i++)
        touch(1);
#pragma ear end
}

void one_thread(void)
{
#pragma omp parallel num_threads(3)
    if (omp_get_thread_num() == 1) {
#pragma ear begin("mine")
#pragma omp barrier
        touch(5);
#pragma omp barrier
#pragma ear end
    } else {
#pragma omp barrier
        touch(100);
#pragma omp barrier
    }
}

/* Many, so that those of two threads overlap. */
static void inner_teams(void)
{
    for (int i = 0; i < 100; i++) {
#pragma omp parallel num_threads(3)
        touch(1);
    }
}

void nested_teams(void)
{
    omp_set_max_active_levels(2);
#pragma ear begin("serial")
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 1) {
#pragma ear begin("second")
        inner_teams();
        inner_teams();
#pragma ear end
    } else {
        inner_teams();
    }
#pragma ear end
}

void clauses(void)
{
#pragma ear begin("loads") event(loads) period(1)
    touch(cell + 3);
#pragma ear end
#pragma ear begin("stores") event(stores), period(1)
    touch(cell);
#pragma ear end
#pragma ear begin("slow") latency(4096) period(1)
    touch(5);
#pragma ear end
}

void sparse(void)
{
#pragma ear begin("sparse") period(50)
    touch(20000);
#pragma ear end
}
