/* SPDX-License-Identifier: MIT */
#include "runtime/description.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "runtime/clock.h"
#include "runtime/geometry.h"
#include "runtime/job.h"
#include "runtime/nodes.h"
#include "runtime/row_writer.h"
#include "runtime/run.h"
#include "runtime/thinning.h"
#include "runtime/thread.h"

static void describe_environment(void)
{
    for (char **entry = environ; entry && *entry; entry++) {
        size_t length = strcspn(*entry, "=");
        char name[128];
        if ((strncmp(*entry, "EAR_", 4) != 0 && strncmp(*entry, "OMP_", 4) != 0) ||
            !(*entry)[length])
            continue;
        snprintf(name, sizeof name, "%.*s", (int)length, *entry);
        ear_define_info(name, *entry + length + 1);
    }
}

static void describe_process(void)
{
    ear_define_info_number("pid", (uint64_t)getpid());
    ear_define_info_number("start_time", (uint64_t)time(NULL));
}

void ear_describe_child(void)
{
    ear_define_info_number("parent_pid", (uint64_t)ear_run.process);
    describe_process();
}

void ear_describe_run(enum ear_event event)
{
    const struct ear_selection *set = &ear_settings.selection;
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host - 1);
    ear_define_info("program", program_invocation_short_name);
    ear_define_info("host", host);
    ear_define_info("version", EAR_VERSION);
    ear_define_info("engine", ear_run.engine->name);
    if (ear_run.engine->latency_unit)
        ear_define_info("latency_unit", ear_run.engine->latency_unit);
    ear_define_info("event", ear_event_names[event]);
    ear_describe_job();
    describe_process();
    if (!ear_run.engine->models_machine)
        ear_define_info_number("line_size", EAR_LINE_SIZE);
    ear_define_info_number("page_size", (uint64_t)getpagesize());
    ear_define_info_number("min_latency", set->min_latency > 0 ? (uint64_t)set->min_latency : 0);
    if (set->period > 0)
        ear_define_info_number("period", (uint64_t)set->period);
    else
        ear_define_info("period", "adaptive");
    describe_environment();
}

bool ear_describe_machine(void *unused)
{
    (void)unused;
    if (!ear_run.engine->models_machine) {
        struct ear_geometry machine = {0};
        ear_add_machine_geometry(&machine);
        ear_define_geometry(&machine);
        ear_define_last_levels();
    }
    ear_define_nodes();
    return true;
}

bool ear_write_progress(struct ear_encoder *target, const struct ear_totals *totals)
{
    uint64_t duration = ear_time_of(ear_ticks());
    struct ear_coverage coverage = ear_coverage();
    uint64_t covered = ear_at_most(ear_nanoseconds(coverage.covered_ticks), duration);
    const char *names[EAR_MAX_CELLS] = {"duration_ns", "covered_ns", "lost", "untimed"};
    uint64_t numbers[EAR_MAX_CELLS] = {duration, covered, totals->lost, totals->untimed};
    uint32_t count = 4;
    names[count] = "unseen_ns";
    numbers[count] = ear_at_most(ear_nanoseconds(coverage.unseen_ticks), covered);
    count += ear_run.engine->weigh_unseen != NULL;
    struct timespec cpu;
    if (ear_run.engine->models_machine && clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &cpu) == 0) {
        names[count] = "cpu_ns";
        numbers[count++] = (uint64_t)cpu.tv_sec * 1000000000 + (uint64_t)cpu.tv_nsec;
    }
    names[count] = "threads";
    numbers[count] = ear_threads_beyond_ids();
    count += numbers[count] > 0;
    names[count] = "thinning";
    numbers[count] = ear_thinning_factor();
    count += numbers[count] > 1;
    return ear_write_numbers(target, names, numbers, count);
}
