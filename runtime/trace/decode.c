/* SPDX-License-Identifier: MIT */
#include "runtime/trace/decode.h"

#include <string.h>

#define ZSTD_STATIC_LINKING_ONLY
#include <zstd.h>

#include "runtime/trace/checksum.h"

struct ear_decoder {
    ZSTD_DCtx *decompressor;
    struct ear_sample samples[EAR_MAX_ROWS];
    uint64_t values[EAR_MAX_ROWS];
    unsigned char plane[EAR_MAX_ROWS];
    _Alignas(8) unsigned char decompressor_memory[];
};

size_t ear_decoder_size(void)
{
    return sizeof(struct ear_decoder) + ZSTD_estimateDCtxSize();
}

struct ear_decoder *ear_decoder_init(void *memory)
{
    struct ear_decoder *decoder = memory;
    decoder->decompressor =
        ZSTD_initStaticDCtx(decoder->decompressor_memory, ZSTD_estimateDCtxSize());
    return decoder;
}

static bool join_planes(struct ear_decoder *decoder, const struct ear_column_header *column,
                        const char *data, size_t rows)
{
    const char *end = data + column->data_size;
    memset(decoder->values, 0, rows * sizeof *decoder->values);
    for (unsigned plane = 0; plane < column->width; plane++) {
        size_t size = ZSTD_findFrameCompressedSize(data, (size_t)(end - data));
        if (ZSTD_isError(size) ||
            ZSTD_decompressDCtx(decoder->decompressor, decoder->plane, rows, data, size) != rows)
            return false;
        for (size_t row = 0; row < rows; row++)
            decoder->values[row] |= (uint64_t)decoder->plane[row] << 8 * plane;
        data += size;
    }
    return true;
}

/* SITE is the first column, so the samples have it by the time that another needs it. */
static void undo_coding(struct ear_decoder *decoder, const struct ear_column_header *column,
                        size_t rows)
{
    uint64_t previous[EAR_SITE_CONTEXTS], *values = decoder->values;
    for (size_t context = 0; context < EAR_SITE_CONTEXTS; context++)
        previous[context] = (uint64_t)column->min;
    uint32_t mask = column->coding == EAR_CODING_SITE_DELTA ? EAR_SITE_CONTEXTS - 1 : 0;
    for (size_t row = 0; row < rows; row++) {
        if (column->coding == EAR_CODING_PLAIN)
            values[row] += (uint64_t)column->min;
        else
            values[row] = previous[decoder->samples[row].site & mask] +=
                values[row] >> 1 ^ -(values[row] & 1);
    }
}

static bool is_intact(const struct ear_chunk_header *chunk, const char *data)
{
    const char *checked = (const char *)chunk + sizeof chunk->checksum;
    return chunk->checksum == ear_checksum(checked, (size_t)(data - checked)) &&
           chunk->data_checksum == ear_checksum(data, chunk->data_size);
}

const struct ear_sample *ear_decode_samples(struct ear_decoder *decoder,
                                            const struct ear_chunk_header *chunk)
{
    const struct ear_column_header *column = (const struct ear_column_header *)(chunk + 1),
                                   *end = column + chunk->columns;
    const char *data = (const char *)end;
    if (!decoder->decompressor || !is_intact(chunk, data))
        return NULL;
    for (; column < end; data += column++->data_size) {
        if (!join_planes(decoder, column, data, chunk->rows))
            return NULL;
        undo_coding(decoder, column, chunk->rows);
        ear_set_sample_column(decoder->samples, chunk->rows, column->id, decoder->values);
    }
    return decoder->samples;
}
