/* SPDX-License-Identifier: MIT */
#include "runtime/recorder.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "runtime/clerk.h"
#include "runtime/clock.h"
#include "runtime/counters/counts.h"
#include "runtime/definitions.h"
#include "runtime/description.h"
#include "runtime/energy/timeline.h"
#include "runtime/job.h"
#include "runtime/memory.h"
#include "runtime/message.h"
#include "runtime/nodes.h"
#include "runtime/output.h"
#include "runtime/page_sizes.h"
#include "runtime/patience.h"
#include "runtime/row_writer.h"
#include "runtime/run.h"
#include "runtime/text_file.h"
#include "runtime/thinning.h"
#include "runtime/thread.h"
#include "runtime/trace_name.h"

#define WAKE_MS 250
#define FLUSH_MS 700
#define BATCH_ROWS_PER_THREAD 4096
#define FEWEST_BATCH_ROWS 2048
#define LONGEST_FLUSH_WAIT_MS 2000
#define OWN_THREADS 2
#define FEWEST_WORTH_HALVING 64 /* samples */

static void *encoder_memory, *batch_memory;
static struct ear_encoder *encoder;
static struct ear_sample_batch *batch;
static uint64_t columns, flushed_ticks;
static struct ear_totals totals;
static pthread_t recorder;
static bool is_whole, has_several_nodes, has_described_machine;

/* Of ear_recorder_flush. */
static _Atomic uint32_t flushes_asked, flushes_done, fewest_for_trace;
static _Atomic bool has_stopped;

/* A sample is queued after all that it names has been defined, so this order suffices. */
static bool write_batch(void)
{
    return (ear_output_is_open() || ear_output_open(encoder)) &&
           ear_write_rows(encoder, ear_take_definitions()) &&
           ear_sample_batch_encode(batch, encoder);
}

/* Larger batches pack better, but take memory. */
static uint32_t most_batch_rows(void)
{
    uint64_t threads = ear_live_threads();
    return threads > 1 ? (uint32_t)ear_at_most(threads * BATCH_ROWS_PER_THREAD, EAR_MAX_ROWS)
                       : FEWEST_BATCH_ROWS;
}

static bool add_to_batch(struct ear_sample sample)
{
    if (!ear_thinning_admits(&sample))
        return true;
    sample.time = ear_time_of(sample.time);
    totals.samples++;
    totals.untimed += (sample.flags & EAR_SAMPLE_UNTIMED) != 0;
    ear_sample_batch_add(batch, &sample);
    return ear_sample_batch_rows(batch) < most_batch_rows() || write_batch();
}

/* Adds what only the kernel knows of their pages. */
static bool add_samples(struct ear_queue *queue, uint32_t first, uint32_t end)
{
    struct ear_sample samples[EAR_NODE_BATCH];
    uint32_t count = 0;
    for (; first + count < end && count < EAR_NODE_BATCH; count++)
        samples[count] = *ear_queue_peek(queue, first + count);
    if (has_several_nodes)
        ear_find_nodes(samples, count);
    ear_flag_page_sizes(samples, count);
    for (uint32_t index = 0; index < count; index++)
        if (!add_to_batch(samples[index]))
            return false;
    return true;
}

static bool drain_all(void)
{
    for (struct ear_thread *thread = ear_first_thread(); thread; thread = thread->next) {
        struct ear_queue *queue = &thread->queue;
        uint32_t count = ear_queue_length(queue);
        for (uint32_t index = 0; index < count; index += EAR_NODE_BATCH)
            if (!add_samples(queue, index, count))
                return false;
        ear_queue_drop(queue, count);
        totals.lost += atomic_exchange(&queue->lost, 0);
    }
    return true;
}

void ear_count_lost(uint64_t samples)
{
    totals.lost += samples;
}

static bool write_counts(struct ear_encoder *target)
{
    const struct ear_engine *engine = ear_run.engine;
    bool is_anew = target != encoder,
         may_be_last = !ear_is_tracing() || flushes_asked != flushes_done;
    return (!engine->write_totals || engine->write_totals(target)) &&
           ear_write_counts(target, is_anew || may_be_last) &&
           ear_timeline_write(target, is_anew) && ear_write_progress(target, &totals);
}

static bool flush(uint32_t fewest_samples)
{
    flushed_ticks = ear_ticks();
    if (ear_run.engine->before_flush)
        ear_run.engine->before_flush();
    if (!drain_all())
        return false;
    if (!ear_output_is_open() && totals.samples < fewest_samples)
        return true;
    return write_batch() && write_counts(encoder);
}

static bool is_flush_due(void)
{
    return ear_ticks() - flushed_ticks > FLUSH_MS * ear_run.ticks_per_ms;
}

/* Returns how long to wait for more. */
static unsigned collect(void)
{
    unsigned wait = ear_run.engine->collect ? ear_run.engine->collect() : WAKE_MS;
    return (unsigned)ear_at_most(wait, ear_timeline_advance(flushes_asked != flushes_done));
}

/* Once the old trace is full, the program's threads wait for the rewrite. */
static bool record_during_rewrite(bool is_ending)
{
    if (is_ending)
        return ear_sample_batch_rows(batch) == 0 || write_batch();
    if (ear_output_fullness() == EAR_OVERFLOWING || !ear_is_tracing())
        return true;
    collect();
    return drain_all() && (!is_flush_due() || flush(0));
}

static struct ear_rewrite rewrite;

static bool write_counts_anew(struct ear_encoder *draft)
{
    totals.samples = rewrite.samples;
    totals.untimed = rewrite.untimed;
    if (ear_run.engine->rewind_totals)
        ear_run.engine->rewind_totals();
    return write_counts(draft);
}

/* Where halving the samples frees next to nothing, it is the other tables that are too large. */
static bool keep_to_size(enum ear_fullness tolerated)
{
    while (ear_output_fullness() > tolerated) {
        uint64_t samples = totals.samples;
        rewrite = (struct ear_rewrite){.columns = columns,
                                       .batch_rows = most_batch_rows(),
                                       .keep_recording = record_during_rewrite,
                                       .write_counts = write_counts_anew};
        if (!ear_halve_trace(&rewrite))
            return false;
        if (ear_output_fullness() > tolerated && samples < FEWEST_WORTH_HALVING) {
            ear_fail("its names and counts alone fill this process's share of EAR_MAX_SIZE");
            return false;
        }
    }
    return true;
}

static void take_thread_count(const char *line, void *count)
{
    if (strncmp(line, "Threads:", strlen("Threads:")) == 0)
        *(long *)count = strtol(line + strlen("Threads:"), NULL, 10);
}

/* After pthread_exit in main, the process ends with its last thread, and that must not be ours. The
   kernel still counts the main one. */
static bool has_only_our_threads(void *unused)
{
    (void)unused;
    long count = 1 + OWN_THREADS + ear_live_threads();
    ear_read_lines("/proc/self/status", take_thread_count, &count);
    return count <= 1 + OWN_THREADS;
}

static bool goes_on(void)
{
    return ear_is_tracing() &&
           !(ear_main_thread_ended() && ear_clerk_run(has_only_our_threads, NULL));
}

static bool drain_everything(void)
{
    for (uint32_t rounds = 0; collect() == 0 && (!ear_is_tracing() || rounds < EAR_QUEUE_SIZE / 16);
         rounds++)
        if (!drain_all())
            return false;
    return drain_all();
}

static bool take_turn(void)
{
    uint32_t asked = flushes_asked;
    if (asked == flushes_done)
        return drain_all() && (!is_flush_due() || flush(1)) && keep_to_size(EAR_HAS_ROOM);
    /* The process is about to go, and will not come to its end. */
    if (!drain_everything() || !flush(fewest_for_trace) || !keep_to_size(EAR_NEARLY_FULL) ||
        !ear_output_unstage())
        return false;
    flushes_done = asked;
    return true;
}

static bool write_end(void)
{
    ear_timeline_advance(true);
    if (!drain_everything())
        return false;
    if (ear_run.engine->finish)
        ear_run.engine->finish();
    ear_finish_objects();
    if (!flush(1) || !keep_to_size(EAR_NEARLY_FULL) || ear_run.failure)
        return false;
    return !ear_output_is_open() ||
           ear_encode_table(encoder, &(struct ear_table_view){.table = EAR_TABLE_END});
}

static bool record(void)
{
    ear_make_room_by(drain_all);
    ear_timeline_start();
    batch = ear_sample_batch_init(batch_memory, columns);
    /* Here it does not delay the program's start. */
    if (!has_described_machine)
        has_described_machine = ear_clerk_run(ear_describe_machine, NULL);
    if (!ear_run.is_child && !write_batch())
        return false;
    ear_wait_for_samples(collect());
    if (!ear_run.is_child)
        ear_define_info_number("timer_hz", ear_clock_calibrate());
    for (; goes_on(); ear_wait_for_samples(collect()))
        if (!take_turn())
            return false;
    ear_run.is_tracing = false;
    return write_end();
}

static void *run_recorder(void *unused)
{
    is_whole = record();
    is_whole &= ear_output_close();
    if (!is_whole) {
        ear_fail("cannot encode the trace");
        ear_say_of_own_trace("stopped tracing: %s", ear_run.failure);
    }
    has_stopped = true;
    ear_clerk_stop();
    return unused;
}

/* In a child, the parent's recorder may have stopped anywhere. */
static void reset(void)
{
    totals = (struct ear_totals){0};
    flushes_asked = 0;
    flushes_done = 0;
    has_stopped = false;
    flushed_ticks = ear_run.start_ticks;
    ear_drop_rows();
    ear_thinning_start();
    ear_output_prepare();
    ear_timeline_prepare();
    if (ear_run.is_child)
        return;
    encoder_memory = ear_map(ear_encoder_size());
    batch_memory = ear_map(ear_sample_batch_size());
    has_several_nodes = ear_has_several_nodes();
    columns = ear_run.engine->columns | (has_several_nodes ? EAR_COLUMN_BIT(EAR_COLUMN_NODE) : 0);
}

static bool start_with_clerk(void)
{
    encoder = ear_run.failure ? NULL : ear_encoder_init(encoder_memory, ear_output_write, NULL);
    if (!encoder || (!ear_run.is_child && !ear_output_open(encoder))) {
        /* Ranks that share a folder fail alike. */
        if (ear_job.speaks_for_node || !ear_output_folder_is_common())
            ear_say_of_own_trace("not tracing: %s", ear_run.failure);
        return false;
    }
    ear_run.is_tracing = true;
    return ear_start_own_thread(&recorder, run_recorder);
}

bool ear_recorder_start(void)
{
    reset();
    if (!ear_clerk_start())
        return false;
    if (start_with_clerk()) {
        ear_run.process = getpid();
        return true;
    }
    ear_run.is_tracing = false;
    ear_output_close();
    ear_clerk_stop();
    return false;
}

static uint64_t samples_ever_queued(void)
{
    uint64_t count = 0;
    for (struct ear_thread *thread = ear_first_thread(); thread; thread = thread->next)
        count += thread->queue.added;
    return count;
}

void ear_recorder_flush(uint32_t fewest_samples)
{
    /* A child that goes straight on to exec is not held up. */
    if (ear_run.is_child && !ear_run.engine->collect && samples_ever_queued() < fewest_samples)
        return;
    fewest_for_trace = fewest_samples;
    uint32_t ticket = ++flushes_asked;
    struct ear_patience patience = {0};
    ear_wake_recorder();
    while ((int32_t)(flushes_done - ticket) < 0 && !has_stopped &&
           !ear_has_waited(&patience, LONGEST_FLUSH_WAIT_MS))
        nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
}

const struct ear_totals *ear_recorder_finish(void)
{
    atomic_store(&ear_run.is_tracing, false);
    ear_wake_recorder();
    if (!pthread_equal(pthread_self(), recorder))
        pthread_join(recorder, NULL);
    return is_whole ? &totals : NULL;
}
