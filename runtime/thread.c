/* SPDX-License-Identifier: MIT */
#include "runtime/thread.h"

#include <errno.h>
#include <signal.h>
#include <sys/syscall.h>

#include "runtime/definitions.h"
#include "runtime/engine.h"
#include "runtime/memory.h"
#include "runtime/patience.h"
#include "runtime/signals.h"

#define MAX_OPENMP_ID 4096u
/* Past this, a new thread takes the id of one that has ended, so that the tables stop growing. */
#define DISTINCT_IDS 1024u
#define SEAT_NUMBER_BITS 24
#define LONGEST_SEAT_WAIT_MS 500

_Thread_local struct ear_thread *ear_this_thread;
static _Thread_local bool has_no_record;

static struct ear_thread *_Atomic threads;
static _Atomic uint32_t live_count, record_count, next_id = 1;
static _Atomic bool id_is_taken[MAX_OPENMP_ID];
static _Atomic bool main_has_ended, has_shared_ids, has_waited_in_vain;
static _Atomic uint64_t started_count;
static _Atomic uint64_t ended_covered_ticks, ended_unseen_ticks;
pthread_key_t ear_thread_exit_key;

struct ear_thread *ear_first_thread(void)
{
    return atomic_load(&threads);
}

uint32_t ear_live_threads(void)
{
    return atomic_load_explicit(&live_count, memory_order_relaxed);
}

bool ear_main_thread_ended(void)
{
    return atomic_load(&main_has_ended);
}

static struct ear_coverage coverage_of(struct ear_thread *thread)
{
    int64_t unseen = atomic_load_explicit(&thread->unseen_ticks, memory_order_relaxed);
    return (struct ear_coverage){ear_covered_ticks(&thread->regions),
                                 unseen > 0 ? (uint64_t)unseen : 0};
}

struct ear_coverage ear_coverage(void)
{
    struct ear_coverage longest = {ended_covered_ticks, ended_unseen_ticks};
    for (struct ear_thread *thread = ear_first_thread(); thread; thread = thread->next) {
        struct ear_coverage own = coverage_of(thread);
        if (thread->life == EAR_THREAD_LIVE && own.covered_ticks > longest.covered_ticks)
            longest = own;
    }

    return longest;
}

static void define_thread(const struct ear_thread *thread, uint64_t end_ticks)
{
    if (thread->has_borrowed_id)
        return;
    EAR_DEFINE(EAR_TABLE_THREADS, EAR_NUMBER(ID, thread->id),
               EAR_NUMBER(OS_THREAD, thread->os_thread), EAR_NUMBER(TIME, thread->start_ticks),
               EAR_NUMBER(END_TIME, end_ticks));
}

static bool is_main(const struct ear_thread *thread)
{
    return thread->os_thread == ear_syscall(SYS_getpid, 0, 0, 0, 0, 0);
}

void ear_thread_end(void *record)
{
    struct ear_thread *thread = record;
    has_no_record = true;
    ear_this_thread = NULL;
    atomic_signal_fence(memory_order_seq_cst);
    if (is_main(thread))
        atomic_store(&main_has_ended, true);
    ear_check_engine_was_left_whole();
    ear_catch_up(thread, EAR_BEFORE_THREAD_END);
    ear_close_meters(thread);
    ear_stop_instrumenting();
    ear_forget_locals(&thread->objects.locals);
    if (!ear_is_tracing())
        return;
    struct ear_coverage own = coverage_of(thread);
    if (own.covered_ticks > ended_covered_ticks) {
        ended_covered_ticks = own.covered_ticks;
        ended_unseen_ticks = own.unseen_ticks;
    }

    define_thread(thread, ear_ticks());
    atomic_fetch_sub(&live_count, 1);
    atomic_store(&thread->life, EAR_THREAD_ENDED);
}

/* Other threads may be reading its atomic members, so it goes by whole words. */
static void zero_from(struct ear_thread *thread, size_t offset, bool keeps_engine_data)
{
    size_t size = sizeof *thread + (keeps_engine_data ? 0 : ear_run.engine->thread_size);
    for (; offset < size; offset += sizeof(uint64_t))
        __atomic_store_n((uint64_t *)((char *)thread + offset), 0, __ATOMIC_RELAXED);
    atomic_signal_fence(memory_order_seq_cst);
}

static bool claim(struct ear_thread *old)
{
    enum ear_life ended = EAR_THREAD_ENDED;
    return old->life == ended &&
           atomic_compare_exchange_strong(&old->life, &ended, EAR_THREAD_STARTING);
}

static struct ear_thread *renew(struct ear_thread *old, bool keeps_id)
{
    uint32_t stack = old->objects.stack.object;
    zero_from(old, offsetof(struct ear_thread, hook_frame),
              keeps_id && ear_run.engine->is_inherited);
    old->has_borrowed_id = keeps_id;
    old->objects.stack.object = keeps_id ? stack : 0;
    old->life = EAR_THREAD_LIVE;
    return old;
}

/* A thread of an outermost team that is bound to its core can stay on under another number. */
static bool is_holder_leaving(uint64_t seat)
{
    return !has_waited_in_vain &&
           !(ear_settings.binds_threads && ear_is_outermost_team(seat >> SEAT_NUMBER_BITS));
}

/* The OpenMP library ends threads when a team shrinks or a nested one ends, and starts others for
   the next. To the program they are the same. The last one may still be on its way out. */
static struct ear_thread *take_seat(uint64_t seat)
{
    struct ear_patience patience = {0};
    for (;;) {
        bool is_held = false;
        for (struct ear_thread *old = ear_first_thread(); old; old = old->next) {
            if (old->seat == seat && claim(old)) {
                define_thread(old, 0);
                return renew(old, true);
            }
            is_held |= old->seat == seat;
        }
        if (!is_held || !is_holder_leaving(seat))
            return NULL;
        if (ear_has_waited(&patience, LONGEST_SEAT_WAIT_MS))
            has_waited_in_vain = true;
        ear_syscall(SYS_sched_yield, 0, 0, 0, 0, 0);
    }
}

static struct ear_thread *take_record(void)
{
    bool lacks_ids = next_id > DISTINCT_IDS;
    for (struct ear_thread *old = ear_first_thread(); old; old = old->next)
        if ((!old->seat || lacks_ids) && claim(old)) {
            has_shared_ids = has_shared_ids || lacks_ids;
            return renew(old, lacks_ids);
        }
    struct ear_thread *thread = ear_map(sizeof *thread + ear_run.engine->thread_size);
    if (!thread)
        return NULL;
    thread->number = record_count++;
    EAR_PUSH(&threads, thread);
    return thread;
}

static bool take_id(uint32_t id)
{
    return id >= MAX_OPENMP_ID || !atomic_exchange(&id_is_taken[id], true);
}

static uint32_t choose_id(const struct ear_thread *thread)
{
    uint32_t id = ear_run.omp_get_thread_num ? (uint32_t)ear_run.omp_get_thread_num() : 0;
    bool is_free = id == 0 ? is_main(thread) : id < MAX_OPENMP_ID && take_id(id);
    while (!is_free)
        is_free = take_id(id = atomic_fetch_add(&next_id, 1));
    return id;
}

static void register_with_libraries(void *record)
{
    struct ear_thread *thread = record;
    int saved_errno = errno;
    pthread_setspecific(ear_thread_exit_key, thread);
    if (!thread->has_borrowed_id)
        thread->id = choose_id(thread);
    errno = saved_errno;
}

static void add_number_in_team(void *seat)
{
    *(uint64_t *)seat =
        *(uint64_t *)seat << SEAT_NUMBER_BITS | (uint64_t)ear_run.omp_get_thread_num();
}

struct ear_thread *ear_thread_attach(uint64_t team)
{
    if (has_no_record)
        return NULL;
    /* Until it is complete, hooks in signal handlers and allocators do without. */
    has_no_record = true;
    atomic_signal_fence(memory_order_seq_cst);
    uint64_t seat = ear_run.omp_get_thread_num ? team : 0;
    if (seat)
        ear_call_library(add_number_in_team, &seat);
    struct ear_thread *thread = seat ? take_seat(seat) : NULL;
    if (!thread && !(thread = take_record()))
        return NULL;
    thread->seat = seat;

    thread->os_thread = (uint32_t)ear_syscall(SYS_gettid, 0, 0, 0, 0, 0);
    thread->start_ticks = ear_ticks();
    ear_call_library(register_with_libraries, thread);
    define_thread(thread, 0);
    atomic_fetch_add(&live_count, 1);
    atomic_fetch_add(&started_count, 1);
    ear_note_stack(thread, is_main(thread));
    ear_regions_start_thread(thread);
    atomic_signal_fence(memory_order_seq_cst);
    ear_this_thread = thread;
    return thread;
}

uint64_t ear_threads_beyond_ids(void)
{
    return has_shared_ids ? started_count : 0;
}

/* What interrupts a hook runs deeper on its stack, or on the stack for signals. */
bool ear_has_abandoned_hook(const struct ear_thread *thread, uintptr_t frame)
{
    stack_t signal_stack = {0};
    if (frame < thread->hook_frame)
        return false;
    ear_syscall(SYS_sigaltstack, 0, (long)&signal_stack, 0, 0, 0);
    if (signal_stack.ss_flags & SS_ONSTACK)
        return false;
    ear_check_engine_was_left_whole();
    return ear_is_tracing();
}

void ear_keep_only_this_thread(void)
{
    struct ear_thread *thread = ear_this_thread;
    threads = thread;
    started_count = thread != NULL;
    live_count = thread != NULL;
    ended_covered_ticks = ended_unseen_ticks = 0;
    main_has_ended = has_shared_ids = false;
    next_id = 1;
    ear_clear((void *)id_is_taken, sizeof id_is_taken);
    ear_stop_instrumenting();
    if (!thread)
        return;
    take_id(thread->id);
    thread->next = NULL;
    thread->has_borrowed_id = false;
    thread->os_thread = (uint32_t)ear_syscall(SYS_gettid, 0, 0, 0, 0, 0);
    thread->start_ticks = ear_run.start_ticks;
    thread->queue.taken = thread->queue.added = 0;
    thread->queue.lost = thread->regions.covered_ticks = 0;
    thread->regions.entered_ticks = thread->regions.entered_ticks ? thread->start_ticks : 0;
    zero_from(thread, offsetof(struct ear_thread, unseen_ticks), false);
    define_thread(thread, 0);
}

void ear_resume_this_thread(void)
{
    struct ear_thread *thread = ear_this_thread;
    for (unsigned slot = 0; slot < EAR_SLOTS; slot++)
        ear_state()->countdown[slot] = 0;
    if (!thread) {
        ear_thread_attach(0);
    } else if (ear_enter_runtime(thread, __builtin_frame_address(0))) {
        const struct ear_region *region = thread->regions.current;
        ear_run.engine->select(thread, region ? &region->selection : NULL);
        ear_leave_runtime(thread);
    }
}
