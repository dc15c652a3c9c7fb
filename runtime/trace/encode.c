/* SPDX-License-Identifier: MIT */
#include "runtime/trace/encode.h"

#include <string.h>

#define ZSTD_STATIC_LINKING_ONLY
#include <zstd.h>

#include "runtime/trace/checksum.h"

#define COMPRESSION_LEVEL 1
#define CHUNK_CAPACITY (8u << 20)

struct ear_encoder {
    ear_chunk_sink *sink;
    void *context;
    ZSTD_CCtx *compressor;
    size_t used; /* of `chunk` */
    uint64_t coded[EAR_MAX_ROWS];
    unsigned char raw[EAR_MAX_TEXT_BYTES];
    _Alignas(8) unsigned char chunk[CHUNK_CAPACITY];
    _Alignas(8) unsigned char compressor_memory[];
};

size_t ear_encoder_size(void)
{
    return sizeof(struct ear_encoder) + ZSTD_estimateCCtxSize(COMPRESSION_LEVEL);
}

struct ear_encoder *ear_encoder_init(void *memory, ear_chunk_sink *sink, void *context)
{
    struct ear_encoder *encoder = memory;
    encoder->sink = sink;
    encoder->context = context;
    encoder->compressor =
        ZSTD_initStaticCCtx(encoder->compressor_memory, ZSTD_estimateCCtxSize(COMPRESSION_LEVEL));
    return encoder;
}

bool ear_encode_file_header(struct ear_encoder *encoder, const uint8_t run_id[16])
{
    struct ear_file_header header = {
        .magic = EAR_FILE_MAGIC, .version = EAR_FORMAT_VERSION, .header_size = sizeof header};
    memcpy(header.run_id, run_id, sizeof header.run_id);
    header.checksum = ear_checksum(&header, offsetof(struct ear_file_header, checksum));
    return encoder->sink(encoder->context, &header, sizeof header);
}

static bool append_frame(struct ear_encoder *encoder, size_t raw_size)
{
    size_t size = ZSTD_compressCCtx(encoder->compressor, encoder->chunk + encoder->used,
                                    CHUNK_CAPACITY - encoder->used, encoder->raw, raw_size,
                                    COMPRESSION_LEVEL);
    if (ZSTD_isError(size))
        return false;
    encoder->used += size;
    return true;
}

static bool append_texts(struct ear_encoder *encoder, const char *const *texts, uint32_t rows,
                         struct ear_column_header *header)
{
    size_t total = 0;
    for (uint32_t row = 0; row < rows; row++) {
        size_t size = strlen(texts[row]) + 1;
        if (size > EAR_MAX_TEXT_BYTES - total)
            return false;
        memcpy(encoder->raw + total, texts[row], size);
        total += size;
    }
    header->max = (int64_t)total;
    return append_frame(encoder, total);
}

static uint64_t zigzag(uint64_t difference)
{
    return difference << 1 ^ -(difference >> 63);
}

/* Returns the union of the coded values' bits. */
static uint64_t code_values(uint64_t *restrict coded, const struct ear_column *column,
                            const int64_t *sites, size_t rows, uint64_t min)
{
    const uint64_t *values = (const uint64_t *)column->values;
    uint64_t bits = 0;
    if (column->coding == EAR_CODING_PLAIN) {
        for (size_t row = 0; row < rows; row++)
            bits |= coded[row] = values[row] - min;
    } else if (column->coding == EAR_CODING_DELTA) {
        bits = coded[0] = zigzag(values[0] - min);
        for (size_t row = 1; row < rows; row++)
            bits |= coded[row] = zigzag(values[row] - values[row - 1]);
    } else {
        uint64_t previous[EAR_SITE_CONTEXTS];
        for (size_t context = 0; context < EAR_SITE_CONTEXTS; context++)
            previous[context] = min;
        for (size_t row = 0; row < rows; row++) {
            uint64_t *last = &previous[(uint64_t)sites[row] % EAR_SITE_CONTEXTS];
            bits |= coded[row] = zigzag(values[row] - *last);
            *last = values[row];
        }
    }
    return bits;
}

static void take_plane(unsigned char *restrict plane, const uint64_t *coded, size_t rows,
                       unsigned byte)
{
    for (size_t row = 0; row < rows; row++)
        plane[row] = (unsigned char)(coded[row] >> 8 * byte);
}

static const int64_t *site_values(const struct ear_table_view *view)
{
    for (uint32_t index = 0; index < view->column_count; index++)
        if (view->columns[index].id == EAR_COLUMN_SITE)
            return view->columns[index].values;
    return NULL;
}

static bool append_integers(struct ear_encoder *encoder, const struct ear_table_view *view,
                            const struct ear_column *column, struct ear_column_header *header)
{
    int64_t min = view->rows ? column->values[0] : 0;
    int64_t max = min;
    for (uint32_t row = 1; row < view->rows; row++) {
        min = column->values[row] < min ? column->values[row] : min;
        max = column->values[row] > max ? column->values[row] : max;
    }
    header->min = min;
    header->max = max;
    if (min == max)
        return true;

    const int64_t *sites = site_values(view);
    if (column->coding == EAR_CODING_SITE_DELTA && !sites)
        return false;
    uint64_t bits = code_values(encoder->coded, column, sites, view->rows, (uint64_t)min);
    for (; bits; bits >>= 8, header->width++) {
        take_plane(encoder->raw, encoder->coded, view->rows, header->width);
        if (!append_frame(encoder, view->rows))
            return false;
    }
    return true;
}

bool ear_encode_table(struct ear_encoder *encoder, const struct ear_table_view *view)
{
    if (!encoder->compressor || view->rows > EAR_MAX_ROWS || view->column_count > EAR_MAX_COLUMNS)
        return false;

    struct ear_chunk_header *chunk = (struct ear_chunk_header *)encoder->chunk;
    struct ear_column_header *headers = (struct ear_column_header *)(chunk + 1);
    size_t data_start = sizeof *chunk + view->column_count * sizeof *headers;
    encoder->used = data_start;

    for (uint32_t index = 0; index < view->column_count; index++) {
        const struct ear_column *column = &view->columns[index];
        struct ear_column_header *header = &headers[index];
        size_t start = encoder->used;
        *header = (struct ear_column_header){.id = (uint16_t)column->id,
                                             .coding = (uint8_t)column->coding};
        if (column->coding == EAR_CODING_TEXT
                ? !append_texts(encoder, column->texts, view->rows, header)
                : !append_integers(encoder, view, column, header))
            return false;
        header->data_size = (uint32_t)(encoder->used - start);
    }

    *chunk = (struct ear_chunk_header){.marker = EAR_CHUNK_MARKER,
                                       .table = (uint16_t)view->table,
                                       .columns = (uint16_t)view->column_count,
                                       .rows = view->rows,
                                       .data_size = (uint32_t)(encoder->used - data_start)};
    chunk->data_checksum = ear_checksum(encoder->chunk + data_start, chunk->data_size);
    chunk->checksum =
        ear_checksum(encoder->chunk + sizeof chunk->checksum, data_start - sizeof chunk->checksum);
    return encoder->sink(encoder->context, encoder->chunk, encoder->used);
}
