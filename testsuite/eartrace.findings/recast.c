/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Writes a trace to standard output as another machine might have recorded it.

   recast single TRACE   one sample of each burst, as hardware takes them; a modelled level gets
                         a nominal latency, and a clock to go with it
   recast home TRACE     each thread on a NUMA node of its own, and all pages on the first
   recast local TRACE    the same, with each page on the node of the thread that uses it */
#include <stdio.h>
#include <string.h>

#include "runtime/trace/samples.h"
#include "viewer/trace/trace.h"

#define THREADS 64

static bool write_bytes(void *context, const void *bytes, size_t size)
{
    (void)context;
    return fwrite(bytes, size, 1, stdout) == 1;
}

static bool copy_chunk(const struct chunk *chunk)
{
    size_t size = chunk->end - chunk->start;
    void *bytes = xmalloc(size);
    bool is_copied = read_at(chunk->file->descriptor, chunk->start, bytes, size) &&
                     write_bytes(NULL, bytes, size);
    free(bytes);
    return is_copied;
}

static bool write_setting(struct ear_encoder *encoder, const char *name, const char *text)
{
    const struct ear_column columns[] = {{EAR_COLUMN_NAME, EAR_CODING_TEXT, NULL, &name},
                                         {EAR_COLUMN_TEXT, EAR_CODING_TEXT, NULL, &text}};
    return ear_encode_table(encoder, &(struct ear_table_view){EAR_TABLE_INFO, 1, 2, columns});
}

static struct ear_sample sample_at(const struct decoder *decoder, uint32_t row)
{
#define CELL(name) decoder_values(decoder, EAR_COLUMN_##name)[row]
    return (struct ear_sample){.time = CELL(TIME),
                               .address = CELL(ADDRESS),
                               .epoch = CELL(EPOCH),
                               .weight = CELL(WEIGHT),
                               .site = (uint32_t)CELL(SITE),
                               .object = (uint32_t)CELL(OBJECT),
                               .thread = (uint32_t)CELL(THREAD),
                               .region = (uint32_t)CELL(REGION),
                               .latency = (int32_t)CELL(LATENCY),
                               .core = (uint16_t)CELL(THREAD),
                               .size = (uint16_t)CELL(SIZE),
                               .flags = (uint8_t)CELL(FLAGS),
                               .new_lines = (uint8_t)CELL(NEW_LINES),
                               .level = (uint8_t)CELL(LEVEL),
                               .tlb = (uint8_t)CELL(TLB)};
#undef CELL
}

static void add_singles(struct ear_sample_batch *batch, const struct decoder *decoder,
                        uint32_t rows)
{
    const uint64_t *flags = decoder_values(decoder, EAR_COLUMN_FLAGS);
    const uint64_t *threads = decoder_values(decoder, EAR_COLUMN_THREAD);
    for (uint32_t first = 0, end = 1; first < rows; first = end++) {
        while (end < rows && !(flags[end] & EAR_SAMPLE_BURST_START) &&
               threads[end] == threads[first])
            end++;
        struct ear_sample sample = sample_at(decoder, first + (uint32_t)lrand48() % (end - first));
        static const int32_t cycles[] = {
            [EAR_LEVEL_L1] = 5, [EAR_LEVEL_L2] = 14, [EAR_LEVEL_L3] = 50, [EAR_LEVEL_MEMORY] = 300};
        sample.latency += sample.level < ARRAY_SIZE(cycles) ? cycles[sample.level] : 0;
        sample.weight *= end - first;
        static uint64_t clocks[THREADS];
        if (sample.level != EAR_LEVEL_UNKNOWN)
            sample.time = clocks[sample.thread % THREADS] +=
                sample.weight * (uint64_t)(1 + sample.latency / 24);
        sample.flags &= (uint8_t)~EAR_SAMPLE_BURST_START;
        ear_sample_batch_add(batch, &sample);
    }
}

static void add_placed(struct ear_sample_batch *batch, const struct decoder *decoder, uint32_t rows,
                       bool is_local)
{
    for (uint32_t row = 0; row < rows; row++) {
        struct ear_sample sample = sample_at(decoder, row);
        sample.node = is_local ? sample.core : 0;
        ear_sample_batch_add(batch, &sample);
    }
}

int main(int argc, char **argv)
{
    struct trace trace;
    if (argc != 3 || trace_open(&trace, argv[2])) {
        fputs("usage: recast single|home|local TRACE\n", stderr);
        return EXIT_FAILURE;
    }
    bool is_single = strcmp(argv[1], "single") == 0;
    void *encoder_memory = xmalloc(ear_encoder_size()),
         *memory = xcalloc(1, ear_sample_batch_size());
    struct ear_encoder *encoder = ear_encoder_init(encoder_memory, write_bytes, NULL);
    struct ear_sample_batch *batch = ear_sample_batch_init(
        memory, COLUMN(LATENCY) | (is_single ? trace.sample_columns & (COLUMN(LEVEL) | COLUMN(TLB))
                                             : COLUMN(NEW_LINES) | COLUMN(NODE)));

    const struct trace_file *file = trace.files.items[0];
    bool is_written = ear_encode_file_header(encoder, file->header.run_id);
    for (size_t index = 0; index < file->chunks.count; index++) {
        struct chunk *chunk = file->chunks.items[index];
        uint16_t table = chunk->header.table;
        if (table == EAR_TABLE_END)
            is_written &= is_single ? write_setting(encoder, "engine", "pmu")
                                    : write_setting(encoder, "node_cores", "0;1;2;3");
        if (table != EAR_TABLE_SAMPLES) {
            is_written &= table == EAR_TABLE_SUMS || table == EAR_TABLE_TOTALS || copy_chunk(chunk);
            continue;
        }
        is_written &= decoder_load(trace.decoder, chunk, EVERY_COLUMN);
        if (is_single)
            add_singles(batch, trace.decoder, chunk->header.rows);
        else
            add_placed(batch, trace.decoder, chunk->header.rows, strcmp(argv[1], "local") == 0);
        is_written &= ear_sample_batch_encode(batch, encoder);
    }
    free(memory);
    free(encoder_memory);
    trace_close(&trace);
    return is_written && fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
