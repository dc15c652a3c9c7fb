/* SPDX-License-Identifier: MIT */
#include "runtime/processes.h"

#include <errno.h>
#include <unistd.h>

#include "runtime/clock.h"
#include "runtime/definitions.h"
#include "runtime/objects/loading.h"
#include "runtime/recorder.h"
#include "runtime/description.h"
#include "runtime/thread.h"
#include "runtime/trace_name.h"

/* A child with fewer has only been getting ready to run another program. */
#define FEWEST_SAMPLES_BEFORE_EXEC 1000

static bool parent_was_tracing, has_tried_exec;
static _Thread_local bool has_opened_library;

void ear_stop_in_child(void)
{
    parent_was_tracing = atomic_exchange(&ear_run.is_tracing, false);
}

/* Names and blocks carry over. Threads, samples and counts do not. */
static void restart(void)
{
    ear_run.is_child = true;
    has_tried_exec = false;
    ear_clock_start();
    ear_inherit_definitions();
    ear_describe_child();
    if (ear_run.engine->forget_parent)
        ear_run.engine->forget_parent();
    ear_keep_only_this_thread();
    ear_restart_meters(ear_this_thread);
    if (ear_recorder_start())
        ear_resume_this_thread();
}

/* Not in a handler of pthread_atfork: starting a thread may call the program's allocator, which its
   own handler may not yet have unlocked. */
static void trace_child(void)
{
    bool is_in_hook = ear_this_thread && ear_this_thread->hook_frame;
    if (!parent_was_tracing || is_in_hook || ear_output_is_device())
        return;
    int saved_errno = errno;
    uint64_t floating_point = ear_set_floating_point(EAR_QUIET_FLOATING_POINT);
    restart();
    ear_set_floating_point(floating_point);
    errno = saved_errno;
}

pid_t ear_stand_in_fork(void)
{
    pid_t child = fork();
    if (child == 0)
        trace_child();
    return child;
}

/* The caller's own process ends inside it. */
int ear_stand_in_daemon(int keeps_folder, int keeps_files)
{
    pid_t caller = getpid();
    ear_before_quick_exit();
    int result = daemon(keeps_folder, keeps_files);
    if (getpid() != caller)
        trace_child();
    return result;
}

/* After vfork, this is the parent's memory. */
static bool is_traced_process(void)
{
    return ear_is_tracing() && getpid() == ear_run.process;
}

static void save_trace(uint32_t fewest_samples)
{
    int saved_errno = errno;
    struct ear_thread *thread = ear_this_thread;
    if (thread && ear_enter_runtime(thread, __builtin_frame_address(0))) {
        ear_catch_up(thread, EAR_BEFORE_REGION_CHANGE);
        ear_leave_runtime(thread);
    }
    ear_recorder_flush(fewest_samples);
    errno = saved_errno;
}

void ear_before_exec(void)
{
    if (!is_traced_process())
        return;
    has_tried_exec = true;
    save_trace(FEWEST_SAMPLES_BEFORE_EXEC);
}

void ear_before_quick_exit(void)
{
    if (is_traced_process())
        save_trace(has_tried_exec ? FEWEST_SAMPLES_BEFORE_EXEC : 1);
}

void ear_before_dlopen(void)
{
    has_opened_library = true;
}

/* A stand-in that went on after dlopen would be its caller, and change where it searches. So a new
   library is taken in when the program first asks for one of its symbols. */
void ear_before_dlsym(void)
{
    if (!has_opened_library || !ear_is_tracing())
        return;
    int saved_errno = errno;
    has_opened_library = false;
    ear_scan_finished_modules();
    errno = saved_errno;
}
