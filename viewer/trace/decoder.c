/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/trace/decoder.h"

#include <string.h>
#include <unistd.h>
#include <zstd.h>

#include "runtime/machine.h"
#include "viewer/support/text.h"

_Static_assert(EAR_COLUMN_LIMIT < 64, "a column_set has a bit for each column");

/* Every buffer has the size of the format's limit; pages that are never used cost nothing. */
struct decoder {
    const struct trace_file *reopened; /* the released file that `descriptor` is for */
    int descriptor;
    ZSTD_DCtx *decompressor;
    const struct chunk *chunk;
    column_set loaded;
    uint64_t *values[EAR_COLUMN_LIMIT]; /* for a text column, offsets in `texts` */
    uint64_t zeros[EAR_MAX_ROWS];
    uint16_t contexts[EAR_MAX_ROWS]; /* of site deltas, from the sites as stored */
    char *texts[EAR_COLUMN_LIMIT];
    unsigned char planes[sizeof(uint64_t)][EAR_MAX_ROWS];
    unsigned char stored[ZSTD_COMPRESSBOUND(EAR_MAX_TEXT_BYTES)];
};

struct decoder *decoder_new(void)
{
    struct decoder *decoder = xcalloc(1, sizeof *decoder);
    decoder->descriptor = -1;
    decoder->decompressor = ZSTD_createDCtx();
    if (!decoder->decompressor)
        xmalloc_failed(sizeof *decoder);
    return decoder;
}

void decoder_free(struct decoder *decoder)
{
    for (size_t id = 0; id < EAR_COLUMN_LIMIT; id++) {
        free(decoder->values[id]);
        free(decoder->texts[id]);
    }
    if (decoder->descriptor >= 0)
        close(decoder->descriptor);
    ZSTD_freeDCtx(decoder->decompressor);
    free(decoder);
}

static int descriptor_for(struct decoder *decoder, const struct trace_file *file)
{
    if (file->descriptor >= 0)
        return file->descriptor;
    if (decoder->reopened != file) {
        if (decoder->descriptor >= 0)
            close(decoder->descriptor);
        decoder->descriptor = trace_file_reopen(file);
        decoder->reopened = file;
    }
    return decoder->descriptor;
}

static bool read_stored(struct decoder *decoder, const struct ear_column_header *column)
{
    if (column->data_size == 0)
        return true;
    const struct chunk *chunk = decoder->chunk;
    uint64_t offset = chunk->data_start;
    for (const struct ear_column_header *before = chunk->columns; before < column; before++)
        offset += before->data_size;
    return column->data_size <= sizeof decoder->stored &&
           offset + column->data_size <= chunk->end &&
           read_at(descriptor_for(decoder, chunk->file), offset, decoder->stored,
                   column->data_size);
}

static bool decode_texts(struct decoder *decoder, const struct ear_column_header *column)
{
    if (column->coding != EAR_CODING_TEXT || !read_stored(decoder, column))
        return false;
    if (!decoder->texts[column->id])
        decoder->texts[column->id] = xmalloc(EAR_MAX_TEXT_BYTES);
    char *texts = decoder->texts[column->id];
    size_t size = ZSTD_decompressDCtx(decoder->decompressor, texts, EAR_MAX_TEXT_BYTES,
                                      decoder->stored, column->data_size);
    if (ZSTD_isError(size) || size != (uint64_t)column->max)
        return false;

    size_t offset = 0;
    for (uint32_t row = 0; row < decoder->chunk->header.rows; row++) {
        size_t length = strnlen(texts + offset, size - offset);
        if (offset + length == size)
            return false;
        text_sanitize(texts + offset, MULTILINE_COLUMNS & COLUMN_SET(column->id));
        decoder->values[column->id][row] = offset;
        offset += length + 1;
    }
    return true;
}

static bool decompress_planes(struct decoder *decoder, const struct ear_column_header *column)
{
    size_t rows = decoder->chunk->header.rows;
    size_t offset = 0;
    for (unsigned plane = 0; plane < column->width; plane++) {
        const unsigned char *frame = decoder->stored + offset;
        size_t size = ZSTD_findFrameCompressedSize(frame, column->data_size - offset);
        if (ZSTD_isError(size) || ZSTD_decompressDCtx(decoder->decompressor, decoder->planes[plane],
                                                      rows, frame, size) != rows)
            return false;
        offset += size;
    }
    return true;
}

static inline __attribute__((always_inline)) void join(uint64_t *restrict values,
                                                       const unsigned char *restrict planes,
                                                       size_t rows, unsigned width, uint64_t base)
{
    for (size_t row = 0; row < rows; row++) {
        uint64_t coded = 0;
        for (unsigned plane = 0; plane < width; plane++)
            coded |= (uint64_t)planes[plane * EAR_MAX_ROWS + row] << 8 * plane;
        values[row] = base + coded;
    }
}

/* A loop for each width, so that each is vectorized and writes its values once. */
EAR_WIDEST_VECTORS static void join_planes(uint64_t *values, const unsigned char *planes,
                                           size_t rows, unsigned width, uint64_t base)
{
#define JOIN(known)                                                                                \
    if (width == (known))                                                                          \
    join(values, planes, rows, known, base)
    JOIN(0);
    JOIN(1);
    JOIN(2);
    JOIN(3);
    JOIN(4);
    JOIN(5);
    JOIN(6);
    JOIN(7);
    JOIN(8);
}

static uint64_t unzigzag(uint64_t coded)
{
    return coded >> 1 ^ -(coded & 1);
}

static void undo_site_delta(uint64_t *values, const uint16_t *contexts, size_t rows, uint64_t min)
{
    uint64_t latest[EAR_SITE_CONTEXTS];
    for (size_t site = 0; site < EAR_SITE_CONTEXTS; site++)
        latest[site] = min;
    for (size_t row = 0; row < rows; row++)
        values[row] = latest[contexts[row]] += unzigzag(values[row]);
}

static bool decode_integers(struct decoder *decoder, const struct ear_column_header *column)
{
    bool plain = column->coding == EAR_CODING_PLAIN || column->width == 0;
    bool by_site = !plain && column->coding == EAR_CODING_SITE_DELTA;
    if (column->coding >= EAR_CODING_TEXT || column->width > sizeof(uint64_t) ||
        (by_site && !(decoder->loaded & COLUMN(SITE))) || !read_stored(decoder, column) ||
        !decompress_planes(decoder, column))
        return false;

    size_t rows = decoder->chunk->header.rows;
    uint64_t *values = decoder->values[column->id];
    uint64_t base = (uint64_t)column->min;
    join_planes(values, (const unsigned char *)decoder->planes, rows, column->width,
                plain ? base : 0);
    if (by_site)
        undo_site_delta(values, decoder->contexts, rows, base);
    for (size_t row = 0; !plain && !by_site && row < rows; row++)
        values[row] = base += unzigzag(values[row]);

    for (size_t row = 0; column->id == EAR_COLUMN_SITE && row < rows; row++)
        decoder->contexts[row] = values[row] % EAR_SITE_CONTEXTS;
    const renumbering *pairs = chunk_renumbering(decoder->chunk, column->id);
    for (size_t row = 0; pairs && row < rows; row++)
        values[row] = renumber(pairs, values[row]);
    return true;
}

static bool load_column(struct decoder *decoder, const struct ear_column_header *column)
{
    if (!column || decoder->loaded & COLUMN_SET(column->id))
        return true;
    if (!decoder->values[column->id])
        decoder->values[column->id] = xmalloc(sizeof decoder->zeros);
    bool decoded = TEXT_COLUMNS & COLUMN_SET(column->id) ? decode_texts(decoder, column)
                                                         : decode_integers(decoder, column);
    if (decoded)
        decoder->loaded |= COLUMN_SET(column->id);
    return decoded;
}

bool decoder_load(struct decoder *decoder, struct chunk *chunk, column_set columns)
{
    if (decoder->chunk != chunk)
        decoder->loaded = 0;
    decoder->chunk = chunk;

    for (size_t index = 0; index < chunk->header.columns && !chunk->unreadable; index++) {
        const struct ear_column_header *column = &chunk->columns[index];
        if (column->id >= EAR_COLUMN_LIMIT || !(columns & COLUMN_SET(column->id)))
            continue;
        bool needs_sites = column->coding == EAR_CODING_SITE_DELTA && column->width > 0;
        if ((needs_sites && !load_column(decoder, chunk_column(chunk, EAR_COLUMN_SITE))) ||
            !load_column(decoder, column))
            chunk_reject(chunk);
    }
    if (columns & COLUMN(PROCESS))
        load_column(decoder, &(struct ear_column_header){EAR_COLUMN_PROCESS, .min = ONLY_PROCESS});
    return !chunk->unreadable;
}

column_set decoder_columns(const struct decoder *decoder)
{
    return decoder->loaded;
}

const uint64_t *decoder_values(const struct decoder *decoder, enum ear_column_id id)
{
    return decoder->loaded & COLUMN_SET(id) ? decoder->values[id] : decoder->zeros;
}

uint64_t decoder_value(const struct decoder *decoder, enum ear_column_id id, uint32_t row)
{
    return decoder->loaded & COLUMN_SET(id) ? decoder->values[id][row] : NOT_KNOWN;
}

const char *decoder_text(const struct decoder *decoder, enum ear_column_id id, uint32_t row)
{
    if (!(decoder->loaded & TEXT_COLUMNS & COLUMN_SET(id)))
        return NULL;
    const char *text = decoder->texts[id] + decoder->values[id][row];
    return *text ? text : NULL;
}
