/* SPDX-License-Identifier: MIT */
#include "runtime/recorder.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#include "runtime/clock.h"
#include "runtime/definitions.h"
#include "runtime/geometry.h"
#include "runtime/memory.h"
#include "runtime/message.h"
#include "runtime/nodes.h"
#include "runtime/output.h"
#include "runtime/page_sizes.h"
#include "runtime/row_writer.h"
#include "runtime/run.h"
#include "runtime/thread.h"

#define WAKE_MS 250
#define FLUSH_MS 700
#define SMALLEST_BATCH 4096

static struct ear_encoder *encoder;
static struct ear_sample_batch *batch;
static uint32_t batch_rows;
static struct ear_totals totals;
static pthread_t recorder;
static bool is_whole, has_several_nodes;

/* A sample is queued after all that it names has been defined, so this order suffices. */
static bool write_batch(void)
{
    batch_rows = 0;
    return ear_write_rows(encoder, ear_take_definitions()) &&
           ear_sample_batch_encode(batch, encoder);
}

/* Batches grow with the run, so that a short one touches little memory. */
static bool add_to_batch(struct ear_sample sample)
{
    sample.time = ear_time_of(sample.time);
    totals.samples++;
    totals.untimed += (sample.flags & EAR_SAMPLE_UNTIMED) != 0;
    bool is_full = ear_sample_batch_add(batch, &sample);
    is_full |= ++batch_rows >= SMALLEST_BATCH && batch_rows >= totals.samples / 4;
    return !is_full || write_batch();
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

static uint64_t at_most(uint64_t value, uint64_t limit)
{
    return value < limit ? value : limit;
}

static bool write_progress(void)
{
    uint64_t duration = ear_time_of(ear_ticks());
    struct ear_coverage coverage = ear_coverage();
    uint64_t covered = at_most(ear_nanoseconds(coverage.covered_ticks), duration);
    const char *const names[] = {"duration_ns", "covered_ns", "lost", "untimed", "unseen_ns"};
    const uint64_t numbers[] = {duration, covered, totals.lost, totals.untimed,
                                at_most(ear_nanoseconds(coverage.unseen_ticks), covered)};
    enum { COUNT = sizeof numbers / sizeof *numbers };
    return ear_write_numbers(encoder, names, numbers,
                             ear_run.engine->weigh_unseen ? COUNT : COUNT - 1);
}

static bool flush(void)
{
    const struct ear_engine *engine = ear_run.engine;
    return write_batch() && (!engine->write_totals || engine->write_totals(encoder)) &&
           write_progress();
}

/* After pthread_exit in main, the process ends with its last thread, and that must not be this. */
static bool is_last_thread(void)
{
    char status[4096] = "";
    int file = ear_main_thread_ended() ? open("/proc/self/status", O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0)
        return ear_main_thread_ended() && ear_live_threads() == 0;
    const char *count =
        read(file, status, sizeof status - 1) > 0 ? strstr(status, "\nThreads:") : NULL;
    close(file);
    return !count || strtol(count + strlen("\nThreads:"), NULL, 10) <= 2;
}

static bool write_header(void)
{
    uint8_t run_id[16] = {0};
    if (getrandom(run_id, sizeof run_id, GRND_NONBLOCK) < 0)
        memcpy(run_id, &ear_run.start_ticks, sizeof ear_run.start_ticks);
    return ear_encode_file_header(encoder, run_id) && write_batch();
}

/* Here it does not delay the program's start. */
static void describe_machine(void)
{
    struct ear_geometry machine = {0};
    ear_add_machine_geometry(&machine);
    ear_define_geometry(&machine);
    ear_define_last_levels();
}

/* Returns how long to wait for more. */
static unsigned collect(void)
{
    return ear_run.engine->collect ? ear_run.engine->collect() : WAKE_MS;
}

static bool record(void)
{
    if (!ear_run.engine->models_machine)
        describe_machine();
    ear_define_nodes();
    if (!write_header())
        return false;
    ear_wait_for_samples(collect());
    ear_define_info_number("timer_hz", ear_clock_calibrate());

    for (uint64_t flushed = ear_run.start_ticks; ear_is_tracing() && !is_last_thread();
         ear_wait_for_samples(collect())) {
        bool is_due = ear_ticks() - flushed > FLUSH_MS * ear_run.ticks_per_ms;
        flushed = is_due ? ear_ticks() : flushed;
        if (!drain_all() || (is_due && !flush()))
            return false;
    }
    for (bool has_more = true; has_more;) {
        has_more = collect() == 0;
        if (!drain_all())
            return false;
    }
    if (ear_run.engine->finish)
        ear_run.engine->finish();
    ear_finish_objects();
    return drain_all() && flush() && !ear_run.failure &&
           ear_encode_table(encoder, &(struct ear_table_view){.table = EAR_TABLE_END});
}

static void *run_recorder(void *unused)
{
    is_whole = record();
    is_whole &= ear_output_close();
    if (!is_whole) {
        ear_fail("cannot encode the trace");
        ear_say("stopped tracing: %s", ear_run.failure);
    }
    return unused;
}

bool ear_recorder_start(void)
{
    void *encoder_memory = ear_map(ear_encoder_size()),
         *batch_memory = ear_map(ear_sample_batch_size());
    if (!encoder_memory || !batch_memory) {
        ear_say("not tracing: %s", ear_run.failure);
        return false;
    }
    encoder = ear_encoder_init(encoder_memory, ear_output_write, NULL);
    has_several_nodes = ear_has_several_nodes();
    batch = ear_sample_batch_init(batch_memory,
                                  ear_run.engine->columns |
                                      (has_several_nodes ? EAR_COLUMN_BIT(EAR_COLUMN_NODE) : 0));

    /* None of the program's signals may land on it. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int error = pthread_create(&recorder, NULL, run_recorder, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (error)
        ear_say("not tracing: cannot start a thread: %s", strerror(error));
    return !error;
}

const struct ear_totals *ear_recorder_finish(void)
{
    atomic_store(&ear_run.is_tracing, false);
    ear_wake_recorder();
    if (!pthread_equal(pthread_self(), recorder))
        pthread_join(recorder, NULL);
    return is_whole ? &totals : NULL;
}
