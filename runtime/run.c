/* SPDX-License-Identifier: MIT */
/* Starts the run when the first instrumented module is loaded, and ends it at exit. */
#include "runtime/run.h"

#include <errno.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "runtime/clock.h"
#include "runtime/definitions.h"
#include "runtime/engine_choice.h"
#include "runtime/job.h"
#include "runtime/message.h"
#include "runtime/objects/allocators.h"
#include "runtime/objects/loading.h"
#include "runtime/objects/rebind.h"
#include "runtime/processes.h"
#include "runtime/recorder.h"
#include "runtime/region_choice.h"
#include "runtime/signals.h"
#include "runtime/exit_line.h"
#include "runtime/thread.h"

#define EXPORTED __attribute__((visibility("default")))

struct ear_run ear_run;

/* For when the executable has none. */
static _Thread_local struct ear_state own_state;

static bool has_checked_regions, has_reported_regions;

static void start(const struct ear_module *module)
{
    ear_note_stderr();
    /* Its user must not get to write files with its rights, nor to see its addresses. */
    if (getauxval(AT_SECURE)) {
        ear_say("not tracing: the program is set-user-id or otherwise privileged");
        return;
    }
    ear_read_job();
    if (!ear_read_settings() || ear_settings.is_off || !ear_job.is_chosen)
        return;
    const char *obstacle = ear_machine_start();
    if (!obstacle && (pthread_key_create(&ear_thread_exit_key, ear_thread_end) != 0 ||
                      pthread_atfork(NULL, NULL, ear_stop_in_child) != 0))
        obstacle = "out of memory";
    if (obstacle) {
        ear_say("not tracing: %s", obstacle);
        return;
    }

    ear_run.engine = ear_choose_engine(module);
    if (!ear_run.engine)
        return;
    ear_clock_start();
    if (!ear_run.engine->start())
        return;
    ear_run.engine->check_selection(&ear_settings.selection, "EAR_MIN_LATENCY=");
    ear_run.ticks_per_ms = ear_clock_calibrate() / 1000;
    ear_describe_run(ear_event_of_run(ear_run.engine, module));
    ear_choose_counters();
    ear_find_original_allocators();

    ear_recorder_start();
}

static bool has_our_abi(const struct ear_module *module)
{
    EAR_FOR_EACH_UNIT (unit, module)
        if (unit->abi_version != EAR_ABI_VERSION)
            return false;
    return true;
}

static void detach(struct ear_module *module)
{
    struct ear_loaded_module *loaded = ear_module_at((uintptr_t)module);
    if (!loaded || !ear_is_tracing())
        return;
    /* Its accesses are accounted for, and its variables closed, while they still have names. */
    ear_announce_release(loaded->start, loaded->end - loaded->start);
    ear_unload_module(loaded);
}

/* The choice of regions may have changed. */
static void restart_this_thread(void)
{
    struct ear_thread *thread = ear_this_thread;
    if (thread)
        ear_regions_start_thread(thread);
    else
        ear_thread_attach(0);
}

static void attach(struct ear_module *module)
{
    static bool has_started;
    if (!has_started) {
        has_started = true;
        ear_run.state_offset = (char *)&own_state - ear_thread_pointer();
        start(module);
    }
    if (!has_our_abi(module)) {
        if (ear_is_tracing())
            ear_fail(
                "part of the program was built with another version of the plugin; rebuild it");
        return;
    }
    ear_bind_state(module);
    if (!ear_is_tracing())
        return;

    bool is_executable = ear_is_in_executable(module);
    ear_scan_modules(is_executable);
    struct ear_loaded_module *loaded = ear_module_at((uintptr_t)module);
    if (!loaded)
        return;
    ear_load_names(loaded, module);
    if (is_executable) {
        if (ear_this_thread)
            ear_inherit_region(ear_this_thread, NULL);
        ear_adopt_state(loaded);
    }
    if (ear_run.engine->load_module)
        ear_run.engine->load_module(loaded, is_executable);
    ear_choose_regions(module);
    if (is_executable) {
        has_checked_regions = true;
        has_reported_regions = ear_report_missing_regions();
    }

    if (!ear_run.omp_get_thread_num)
        ear_run.omp_get_thread_num = module->omp_get_thread_num;
    module->hook = ear_hook_entry;
    if (!is_executable)
        module->detach = detach;
    restart_this_thread();
}

EXPORTED void eartrace_attach(struct ear_module *module)
{
    uint64_t floating_point = ear_set_floating_point(EAR_QUIET_FLOATING_POINT);
    attach(module);
    ear_set_floating_point(floating_point);
}

static __attribute__((destructor)) void finish(void)
{
    if (ear_run.process != getpid())
        return;
    int saved_errno = errno;
    ear_check_engine_was_left_whole();
    if (ear_this_thread && ear_enter_runtime(ear_this_thread, __builtin_frame_address(0))) {
        ear_close_meters(ear_this_thread);
        ear_leave_runtime(ear_this_thread);
    }
    const struct ear_totals *totals = ear_recorder_finish();
    if (ear_run.is_child)
        ear_set_silent(true);
    if (!has_checked_regions)
        has_reported_regions = ear_report_missing_regions();
    if (totals && (totals->samples || !has_reported_regions))
        ear_say_outcome(totals);
    errno = saved_errno;
}
