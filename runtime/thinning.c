/* SPDX-License-Identifier: MIT */
#include "runtime/thinning.h"

#include "runtime/memory.h"
#include "runtime/output.h"
#include "runtime/row_writer.h"
#include "runtime/run.h"
#include "runtime/trace/decode.h"

/* A longer burst is taken in pieces, or a run that records every access would be one draw. */
#define LONGEST_BURST 32
#define LARGEST_CHUNK (8u << 20)

/* The fate of the burst that is going by. */
struct draw {
    uint32_t thread, left;
    bool is_kept;
};

struct halving {
    struct ear_rewrite *rewrite;
    struct ear_encoder *encoder;
    struct ear_decoder *decoder;
    struct ear_sample_batch *batch;
    struct ear_chunk_header *chunk;
    struct draw draw;
    const struct ear_row *written_definitions;
    uint64_t offset;
};

static unsigned halvings;
static uint64_t random_state;
static struct draw admission;

void ear_thinning_start(void)
{
    halvings = 0;
    random_state = ear_ticks();
}

uint64_t ear_thinning_factor(void)
{
    return (uint64_t)1 << halvings;
}

/* Keeps one burst in 2 ^ `bits`. Hardware takes its samples one by one. */
static bool keeps(struct draw *draw, struct ear_sample *sample, unsigned bits)
{
    bool has_bursts = ear_run.engine != &ear_pmu_engine;
    if (!draw->left || sample->flags & EAR_SAMPLE_BURST_START || sample->thread != draw->thread) {
        random_state = random_state * 6364136223846793005u + 1442695040888963407u;
        *draw = (struct draw){sample->thread, has_bursts ? LONGEST_BURST : 1,
                              random_state >> (64 - bits) == 0};
        sample->flags |= has_bursts ? EAR_SAMPLE_BURST_START : 0;
    }
    draw->left--;
    sample->weight <<= bits;
    return draw->is_kept;
}

bool ear_thinning_admits(struct ear_sample *sample)
{
    return halvings == 0 || keeps(&admission, sample, halvings);
}

static bool write_definitions(struct halving *halving)
{
    return ear_write_rows(halving->encoder, ear_definitions_since(&halving->written_definitions));
}

static bool write_batch(struct halving *halving)
{
    return write_definitions(halving) && ear_sample_batch_encode(halving->batch, halving->encoder);
}

static bool report_damage(void)
{
    ear_fail("the trace has been changed by another program");
    return false;
}

/* All but the samples is written anew from memory. */
static bool halve_next_chunk(struct halving *halving)
{
    struct ear_chunk_header header;
    uint64_t offset = halving->offset;
    if (!ear_output_read(offset, &header, sizeof header))
        return false;
    size_t size =
        sizeof header + header.columns * sizeof(struct ear_column_header) + header.data_size;
    halving->offset += size;
    if (header.marker != EAR_CHUNK_MARKER || size > LARGEST_CHUNK)
        return report_damage();
    if (header.table != EAR_TABLE_SAMPLES)
        return true;
    if (!ear_output_read(offset, halving->chunk, size))
        return false;
    const struct ear_sample *samples = ear_decode_samples(halving->decoder, halving->chunk);
    if (!samples)
        return report_damage();
    for (uint32_t row = 0; row < header.rows; row++) {
        struct ear_sample sample = samples[row];
        if (!keeps(&halving->draw, &sample, 1))
            continue;
        halving->rewrite->samples++;
        halving->rewrite->untimed += (sample.flags & EAR_SAMPLE_UNTIMED) != 0;
        ear_sample_batch_add(halving->batch, &sample);
        if (ear_sample_batch_rows(halving->batch) == halving->rewrite->batch_rows &&
            !write_batch(halving))
            return false;
    }
    return true;
}

static bool halve(struct halving *halving)
{
    struct ear_rewrite *rewrite = halving->rewrite;
    if (!ear_output_begin_draft(halving->encoder))
        return false;
    while (halving->offset < ear_output_size())
        if (!halve_next_chunk(halving) ||
            !rewrite->keep_recording(halving->offset == ear_output_size()))
            return false;
    halvings++;
    admission.left = 0;
    if (!write_batch(halving))
        return false;
    ear_count_as_taken(halving->written_definitions);
    return rewrite->write_counts(halving->encoder) && ear_output_end_draft();
}

static size_t whole_lines(size_t size)
{
    return (size + EAR_LINE_SIZE - 1) & -(size_t)EAR_LINE_SIZE;
}

bool ear_halve_trace(struct ear_rewrite *rewrite)
{
    size_t encoder = LARGEST_CHUNK, decoder = encoder + whole_lines(ear_encoder_size()),
           batch = decoder + whole_lines(ear_decoder_size()),
           size = batch + ear_sample_batch_size();
    char *memory = ear_map(size);
    if (!memory)
        return false;
    rewrite->samples = rewrite->untimed = 0;
    bool is_halved = halve(&(struct halving){
        .rewrite = rewrite,
        .chunk = (struct ear_chunk_header *)memory,
        .encoder = ear_encoder_init(memory + encoder, ear_output_write_draft, NULL),
        .decoder = ear_decoder_init(memory + decoder),
        .batch = ear_sample_batch_init(memory + batch, rewrite->columns),
        .offset = sizeof(struct ear_file_header)});
    ear_unmap(memory, size);
    return is_halved;
}
