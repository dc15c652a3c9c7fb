/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/query/scan.h"

#include <stdatomic.h>
#include <time.h>

#include "viewer/support/numbering.h"
#include "viewer/support/progress.h"
#include "viewer/support/workers.h"

#define PROGRESS_NS 20000000

_Static_assert(EAR_MAX_ROWS <= UINT16_MAX + 1, "a batch keeps row numbers in 16 bits");

static enum coverage covers_value(const struct condition *condition, uint64_t value)
{
    value &= condition->mask;
    return ranges_cover(&condition->ranges, (struct range){value, value});
}

/* Judged from the column's header alone. */
static enum coverage covers_chunk(const struct condition *condition, const struct chunk *chunk)
{
    const struct ear_column_header *column = chunk_column(chunk, condition->column);
    if (!column && condition->column != EAR_COLUMN_PROCESS)
        return COVERS_NONE;
    struct range span = {ONLY_PROCESS, ONLY_PROCESS};
    if (column)
        span = (struct range){(uint64_t)column->min, (uint64_t)column->max};
    const renumbering *pairs = chunk_renumbering(chunk, condition->column);
    if (span.first == span.last)
        return covers_value(condition, pairs ? renumber(pairs, span.first) : span.first);
    /* The header's bounds are signed, and conditions are not. */
    if (pairs || span.first > span.last || condition->mask != UINT64_MAX)
        return COVERS_SOME;
    return ranges_cover(&condition->ranges, span);
}

static enum coverage covers_sum(const struct condition *condition, const struct decoder *sums,
                                uint32_t row)
{
    column_set columns = decoder_columns(sums);
    if (!(columns & COLUMN_SET(condition->column)))
        return COVERS_SOME;
    uint64_t value = decoder_value(sums, condition->column, row);
    if (SUM_KEYS & COLUMN_SET(condition->column) ||
        (condition->column == EAR_COLUMN_FLAGS && condition->mask == EAR_SAMPLE_STORE))
        return covers_value(condition, value);
    if (condition->column != EAR_COLUMN_ADDRESS)
        return COVERS_SOME;
    struct range span = {value, decoder_value(sums, EAR_COLUMN_LAST_ADDRESS, row)};
    return ranges_cover(&condition->ranges, span);
}

/* One thread's part of a scan. */
struct walk {
    void **contexts; /* by task, as is the next */
    bool *needs_samples;
    LIST(const struct condition *) undecided; /* by the headers of the chunk at hand */
    struct batch batch;
};

/* Returns false if the headers rule the whole chunk out. */
static bool find_undecided(struct walk *walk, const struct selection *selection,
                           const struct chunk *chunk)
{
    walk->undecided.count = 0;
    for (size_t index = 0; index < selection->conditions.count; index++) {
        const struct condition *condition = &selection->conditions.items[index];
        enum coverage coverage = covers_chunk(condition, chunk);
        if (coverage == COVERS_NONE)
            return false;
        if (coverage == COVERS_SOME)
            LIST_ADD(walk->undecided, condition);
    }
    return true;
}

/* Returns false if the samples are needed. */
static bool settle_from_sums(struct walk *walk, const struct scanner *scanner, void *context,
                             struct chunk *sums)
{
    struct decoder *decoder = walk->batch.decoder;
    if (!sums || !decoder_load(decoder, sums, EVERY_COLUMN))
        return false;

    struct batch *batch = &walk->batch;
    batch->chunk = sums;
    batch->count = 0;
    for (uint32_t row = 0; row < sums->header.rows; row++) {
        enum coverage least = COVERS_ALL;
        for (size_t index = 0; index < walk->undecided.count; index++) {
            enum coverage coverage = covers_sum(walk->undecided.items[index], decoder, row);
            least = MIN(least, coverage);
        }
        if (least == COVERS_SOME)
            return false;
        if (least == COVERS_ALL)
            batch->rows[batch->count++] = (uint16_t)row;
    }
    return batch->count == 0 || (scanner->take_sums && scanner->take_sums(context, batch));
}

static void select_all(struct batch *batch, struct chunk *chunk)
{
    batch->chunk = chunk;
    batch->count = chunk->header.rows;
    for (size_t row = 0; row < chunk->header.rows; row++)
        batch->rows[row] = (uint16_t)row;
}

static void narrow(struct batch *batch, const struct condition *condition)
{
    const uint64_t *values = decoder_values(batch->decoder, condition->column);
    size_t count = batch->count, kept = 0;
    if (condition->ranges.count == 1) {
        struct range only = condition->ranges.items[0];
        for (size_t index = 0; index < count; index++) {
            uint16_t row = batch->rows[kept] = batch->rows[index];
            kept += (values[row] & condition->mask) - only.first <= only.last - only.first;
        }
    } else {
        for (size_t index = 0; index < count; index++) {
            uint16_t row = batch->rows[kept] = batch->rows[index];
            kept += covers_value(condition, values[row]) == COVERS_ALL;
        }
    }
    batch->count = kept;
}

/* Returns whether there are rows to hand over. */
static bool select_samples(struct walk *walk, struct chunk *samples, column_set columns)
{
    struct decoder *decoder = walk->batch.decoder;
    struct batch *batch = &walk->batch;
    select_all(batch, samples);
    for (size_t index = 0; index < walk->undecided.count && batch->count > 0; index++) {
        const struct condition *condition = walk->undecided.items[index];
        if (!decoder_load(decoder, samples, COLUMN_SET(condition->column)))
            return false;
        narrow(batch, condition);
    }
    return batch->count > 0 && decoder_load(decoder, samples, columns);
}

struct shared_scan {
    struct trace *trace;
    struct scan_task *tasks;
    size_t task_count;
    struct walk *walks;
    atomic_size_t next;
    atomic_bool ended;
};

static uint64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

void tell_progress(struct trace *trace, size_t done, size_t all)
{
    /* Shared by all scans, so that many short ones in a row can be cancelled too. */
    static uint64_t last_told;
    double share = (double)done / (double)all;
    progress_tell("reading samples", share);
    if (!trace->progress || now() - last_told < PROGRESS_NS)
        return;
    if (!trace->progress(trace->progress_context, share))
        trace->cancelled = true;
    last_told = now();
}

/* A decoder holds one chunk, so all tasks try the sums before any takes the samples. */
static void walk_segment(struct shared_scan *shared, struct walk *walk,
                         const struct segment *segment)
{
    for (size_t index = 0; index < shared->task_count; index++) {
        const struct scan_task *task = &shared->tasks[index];
        walk->needs_samples[index] =
            find_undecided(walk, task->selection, segment->samples) &&
            !settle_from_sums(walk, &task->scanner, walk->contexts[index], segment->sums);
    }
    for (size_t index = 0; index < shared->task_count; index++) {
        const struct scan_task *task = &shared->tasks[index];
        if (walk->needs_samples[index] && find_undecided(walk, task->selection, segment->samples) &&
            select_samples(walk, segment->samples, task->scanner.columns) &&
            !task->scanner.take_samples(walk->contexts[index], &walk->batch))
            shared->ended = true;
    }
}

static void walk_segments(void *context, size_t worker)
{
    struct shared_scan *shared = context;
    struct trace *trace = shared->trace;
    const struct scanner *scanner = &shared->tasks[0].scanner;
    for (size_t index;
         !shared->ended && !trace->cancelled && (index = shared->next++) < trace->segments.count;) {
        const struct segment *segment =
            &trace->segments.items[scanner->backwards ? trace->segments.count - 1 - index : index];
        if (scanner->thinning > 1 && key_with(0, index) % scanner->thinning != 0)
            continue;
        if (!segment->samples->unreadable)
            walk_segment(shared, &shared->walks[worker], segment);
        if (worker == 0)
            tell_progress(trace, index, trace->segments.count);
    }
}

static bool rules_out_process(const struct selection *selection, const struct chunk *chunk)
{
    for (size_t index = 0; index < selection->conditions.count; index++) {
        const struct condition *condition = &selection->conditions.items[index];
        if (condition->column == EAR_COLUMN_PROCESS &&
            covers_chunk(condition, chunk) == COVERS_NONE)
            return true;
    }
    return false;
}

static bool walk_summaries(struct walk *walk, struct trace *trace, const struct scan_task *task)
{
    const struct selection *selection = task->selection;
    walk->undecided.count = 0;
    for (size_t index = 0; index < selection->conditions.count; index++)
        LIST_ADD(walk->undecided, &selection->conditions.items[index]);
    bool whole = true;
    for (size_t index = 0; index < trace->tables.count; index++) {
        struct chunk *chunk = trace->tables.items[index];
        if (chunk->header.table == EAR_TABLE_SUMMARY && !rules_out_process(selection, chunk))
            whole &= settle_from_sums(walk, &task->scanner, task->scanner.context, chunk) ||
                     chunk->unreadable;
    }
    return whole;
}

void scan_together(struct trace *trace, struct scan_task *tasks, size_t count)
{
    size_t workers = tasks[0].scanner.fork ? workers_for(trace->segments.count) : 1;
    struct walk *walks = xcalloc(workers, sizeof *walks);
    for (struct walk *walk = walks; walk < walks + workers; walk++) {
        walk->batch.decoder = walk > walks ? decoder_new() : trace->decoder;
        walk->contexts = xcalloc(count, sizeof *walk->contexts);
        walk->needs_samples = xcalloc(count, sizeof *walk->needs_samples);
        for (size_t index = 0; index < count; index++) {
            const struct scanner *scanner = &tasks[index].scanner;
            walk->contexts[index] =
                walk > walks ? scanner->fork(scanner->context) : scanner->context;
        }
    }
    workers_run(
        workers, walk_segments,
        &(struct shared_scan){.trace = trace, .tasks = tasks, .task_count = count, .walks = walks});
    for (size_t index = 0; index < count; index++)
        tasks[index].partial = !walk_summaries(walks, trace, &tasks[index]);

    for (struct walk *walk = walks; walk < walks + workers; walk++) {
        for (size_t index = 0; walk > walks && index < count; index++)
            tasks[index].scanner.join(tasks[index].scanner.context, walk->contexts[index]);
        if (walk > walks)
            decoder_free(walk->batch.decoder);
        free(walk->undecided.items);
        free(walk->needs_samples);
        free(walk->contexts);
    }
    free(walks);
}

bool scan(struct trace *trace, const struct selection *selection, const struct scanner *scanner)
{
    struct scan_task task = {.selection = selection, .scanner = *scanner};
    scan_together(trace, &task, 1);
    return !task.partial;
}

void scan_table(struct trace *trace, enum ear_table table, const struct selection *selection,
                void (*take)(void *context, const struct batch *batch), void *context)
{
    struct batch batch = {.decoder = trace->decoder};
    for (size_t index = 0; index < trace->tables.count && !trace->cancelled; index++) {
        struct chunk *chunk = trace->tables.items[index];
        if (chunk->header.table != table || rules_out_process(selection, chunk) ||
            !decoder_load(trace->decoder, chunk, EVERY_COLUMN))
            continue;
        select_all(&batch, chunk);
        for (size_t part = 0; part < selection->conditions.count; part++) {
            const struct condition *condition = &selection->conditions.items[part];
            if (decoder_columns(trace->decoder) & COLUMN_SET(condition->column))
                narrow(&batch, condition);
        }
        if (batch.count > 0)
            take(context, &batch);
        tell_progress(trace, index, trace->tables.count);
    }
}

bool table_answers(const struct trace *trace, enum ear_table table,
                   const struct selection *selection, column_set columns)
{
    column_set present = trace_table_columns(trace, table);
    return present && !((selection_columns(selection) | columns) & ~present);
}

struct range trace_time_span(const struct trace *trace)
{
    struct range span = {UINT64_MAX, 0};
    for (size_t index = 0; index < trace->segments.count; index++) {
        const struct ear_column_header *times =
            chunk_column(trace->segments.items[index].samples, EAR_COLUMN_TIME);
        if (times)
            span = range_hull(span, (struct range){(uint64_t)times->min, (uint64_t)times->max});
    }
    return span;
}

static bool note_found(void *context, const struct batch *batch)
{
    (void)batch;
    *(bool *)context = true;
    return false;
}

bool any_sample_selected(struct trace *trace, const struct selection *selection)
{
    bool found = false;
    scan(trace, selection, &(struct scanner){.take_samples = note_found, .context = &found});
    return found;
}
