/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/import/perf_file.h"

#include <stdio.h>
#include <zstd.h>

#define MAGIC 0x32454c4946524550u /* PERFILE2 */
#define PIPE_HEADER_SIZE 16
#define WORD sizeof(uint64_t)
#define HEADER sizeof(struct perf_event_header)
#define LONGEST_BUILD_ID 20
#define HAS_BUILD_ID_SIZE (1u << 15)

#define MAX_EVENTS 65536
/* Compressed records may grow this many times, beyond a first piece. */
#define MAX_INFLATION 256
#define INFLATED_PIECE ((size_t)1 << 20)

enum header_offset {
    HEADER_SIZE = 8,
    ATTRIBUTE_SIZE = 16,
    ATTRIBUTES = 24,
    DATA = 40,
    FEATURES = 72
};

enum feature {
    FEATURE_BUILD_IDS = 2,
    FEATURE_HOST = 3,
    FEATURE_EVENT_NAMES = 12,
    FEATURE_FOLDER = 24,
    FEATURE_LIMIT = 64
};

struct reader {
    struct perf_file *file;
    size_t id_budget, inflation_budget;
    ZSTD_DStream *stream;
    ZSTD_outBuffer piece;
    size_t piece_read; /* the rest is the start of a record */
    const char *error;
};

/* `place` holds an offset and a size. */
static struct span section(struct span contents, struct span table, uint64_t place)
{
    return span_part(contents, span_u64(table, place), span_u64(table, place + WORD));
}

static void add_event(struct reader *reader, struct span attr, struct span ids)
{
    struct perf_file *file = reader->file;
    if (attr.size < PERF_ATTR_SIZE_VER0 || ids.size / WORD > reader->id_budget ||
        file->events.count == MAX_EVENTS) {
        reader->error = "its list of events is damaged";
        return;
    }
    reader->id_budget -= ids.size / WORD;
    for (size_t offset = 0; offset + WORD <= ids.size; offset += WORD)
        splay_tree_insert(file->event_by_id, span_u64(ids, offset), file->events.count);
    struct perf_event event = {0};
    memcpy(&event.attr, attr.bytes, MIN(attr.size, sizeof event.attr));
    LIST_ADD(file->events, event);
}

char *perf_build_id_text(struct span build_id)
{
    char text[2 * LONGEST_BUILD_ID + 1] = "";
    for (size_t index = 0; index < MIN(build_id.size, LONGEST_BUILD_ID); index++)
        snprintf(text + 2 * index, 3, "%02x", build_id.bytes[index]);
    return xstrdup(text);
}

static void read_build_id(struct perf_file *file, struct span record)
{
    enum { BYTES = 12, SIZE = 32, PATH = 36 };
    uint64_t size = perf_header(record).misc & HAS_BUILD_ID_SIZE ? span_number(record, SIZE, 1)
                                                                 : LONGEST_BUILD_ID;
    splay_tree_insert(file->build_id_by_path, (splay_tree_key)span_text(record, PATH),
                      (splay_tree_value)perf_build_id_text(span_part(record, BYTES, size)));
}

/* After two counts, each event has its attributes, a count of ids, a sized name and the ids. */
static void read_event_names(struct perf_file *file, struct span names)
{
    uint64_t attr_size = span_u32(names, 4), offset = WORD;
    for (size_t index = 0; index < MIN(span_u32(names, 0), file->events.count); index++) {
        offset += attr_size;
        uint64_t ids = span_u32(names, offset), length = span_u32(names, offset + 4);
        if (!file->events.items[index].name)
            file->events.items[index].name = span_text(span_part(names, offset + WORD, length), 0);
        offset += WORD + length + ids * WORD;
        if (offset >= names.size)
            return;
    }
}

static void read_feature(struct reader *reader, uint64_t feature, struct span data)
{
    struct perf_file *file = reader->file;
    for (size_t size; feature == FEATURE_BUILD_IDS && (size = perf_header(data).size) >= HEADER;
         data = span_part(data, size, TO_THE_END))
        read_build_id(file, span_part(data, 0, size));
    if (feature == FEATURE_HOST && !file->host)
        file->host = span_text(data, sizeof(uint32_t));
    if (feature == FEATURE_EVENT_NAMES)
        read_event_names(file, data);
    if (feature == FEATURE_FOLDER)
        reader->error = "its samples lie in several files; record without --threads";
}

/* 0 if `data` does not start with a whole record. Two kinds are followed by data of their own. */
static size_t record_size(struct span data)
{
    struct perf_event_header header = perf_header(data);
    uint64_t more = header.type == RECORD_AUXTRACE       ? span_u64(data, HEADER)
                    : header.type == RECORD_TRACING_DATA ? span_u32(data, HEADER)
                                                         : 0;
    bool is_whole =
        header.size >= HEADER && header.size <= data.size && more <= data.size - header.size;
    return is_whole ? header.size + more : 0;
}

/* One stream runs through all the compressed records, and is cut anywhere. */
static void inflate(struct reader *reader, struct span packed)
{
    ZSTD_outBuffer *piece = &reader->piece;
    ZSTD_inBuffer input = {packed.bytes, packed.size, 0};
    while (!reader->file->is_cut && (input.pos < input.size || piece->pos == piece->size)) {
        if (piece->pos == piece->size) {
            size_t kept = piece->pos - reader->piece_read;
            if (reader->inflation_budget < INFLATED_PIECE || kept > UINT16_MAX) {
                reader->error = "its compressed data is damaged, or grows more than 256 times";
                return;
            }
            reader->inflation_budget -= INFLATED_PIECE;
            char *fresh = xmalloc(INFLATED_PIECE);
            LIST_ADD(reader->file->inflated, fresh);
            if (kept)
                memcpy(fresh, (char *)piece->dst + reader->piece_read, kept);
            *piece = (ZSTD_outBuffer){fresh, INFLATED_PIECE, kept};
            reader->piece_read = 0;
        }
        reader->file->is_cut = ZSTD_isError(ZSTD_decompressStream(reader->stream, piece, &input));

        struct span whole = {piece->dst, piece->pos};
        for (size_t size; (size = record_size(span_part(whole, reader->piece_read, TO_THE_END)));
             reader->piece_read += size)
            LIST_ADD(reader->file->records, span_part(whole, reader->piece_read, size));
    }
}

static void read_record(struct reader *reader, struct span record)
{
    struct span body = span_part(record, HEADER, TO_THE_END);
    uint32_t attr_size = span_u32(body, offsetof(struct perf_event_attr, size));
    switch (perf_header(record).type) {
    case RECORD_ATTRIBUTES:
        add_event(reader, span_part(body, 0, attr_size), span_part(body, attr_size, TO_THE_END));
        break;
    case RECORD_BUILD_ID:
        read_build_id(reader->file, record);
        break;
    case RECORD_FEATURE:
        read_feature(reader, span_u64(body, 0), span_part(body, WORD, TO_THE_END));
        break;
    case RECORD_COMPRESSED:
        inflate(reader, body);
        break;
    case RECORD_COMPRESSED_2:
        inflate(reader, span_part(body, WORD, span_u64(body, 0)));
        break;
    default:
        LIST_ADD(reader->file->records, record);
    }
}

static void read_records(struct reader *reader, struct span data)
{
    for (size_t size; !reader->error && !reader->file->is_cut && (size = record_size(data));
         data = span_part(data, size, TO_THE_END))
        read_record(reader, span_part(data, 0, size));
    reader->file->is_cut |= data.size > 0 || reader->piece_read < reader->piece.pos;
}

/* perf writes the size of the data, and the features, only when it ends well. */
static void read_sections(struct reader *reader, struct span contents)
{
    struct span events = section(contents, contents, ATTRIBUTES);
    uint64_t size = span_u64(contents, ATTRIBUTE_SIZE), attr_size = size - 2 * WORD;
    for (; size > 2 * WORD && events.size >= size && !reader->error;
         events = span_part(events, size, TO_THE_END))
        add_event(reader, span_part(events, 0, attr_size), section(contents, events, attr_size));

    uint64_t data_size = span_u64(contents, DATA + WORD);
    struct span rest = span_part(contents, span_u64(contents, DATA), TO_THE_END);
    struct span table = span_part(rest, data_size ? data_size : TO_THE_END, TO_THE_END);
    for (unsigned feature = 0; data_size && feature < FEATURE_LIMIT; feature++)
        if (span_u64(contents, FEATURES) >> feature & 1) {
            read_feature(reader, feature, section(contents, table, 0));
            table = span_part(table, 2 * WORD, TO_THE_END);
        }
    read_records(reader, span_part(rest, 0, data_size ? data_size : TO_THE_END));
    reader->file->is_cut |= data_size == 0 || data_size > rest.size;
}

char *perf_file_read(struct perf_file *file, struct span contents)
{
    *file = (struct perf_file){
        .event_by_id = splay_tree_new(splay_tree_compare_pointers, NULL, NULL),
        .build_id_by_path = splay_tree_new(splay_tree_compare_strings, splay_tree_delete_pointers,
                                           splay_tree_delete_pointers)};
    if (span_u64(contents, 0) == __builtin_bswap64(MAGIC))
        return xstrdup("it comes from a big-endian machine, which earview cannot read");
    if (span_u64(contents, 0) != MAGIC)
        return xstrdup("not a perf.data file");

    struct reader reader = {.file = file,
                            .id_budget = contents.size / WORD,
                            .inflation_budget = INFLATED_PIECE + MAX_INFLATION * contents.size,
                            .stream = ZSTD_createDStream()};
    if (span_u64(contents, HEADER_SIZE) == PIPE_HEADER_SIZE)
        read_records(&reader, span_part(contents, PIPE_HEADER_SIZE, TO_THE_END));
    else
        read_sections(&reader, contents);
    ZSTD_freeDStream(reader.stream);
    if (!reader.error && file->events.count == 0)
        reader.error = "it is damaged or cut short: it lists no events";
    return reader.error ? xstrdup(reader.error) : NULL;
}

void perf_file_close(struct perf_file *file)
{
    for (size_t index = 0; index < file->events.count; index++)
        free(file->events.items[index].name);
    for (size_t index = 0; index < file->inflated.count; index++)
        free(file->inflated.items[index]);
    splay_tree_delete(file->event_by_id);
    splay_tree_delete(file->build_id_by_path);
    free(file->events.items);
    free(file->inflated.items);
    free(file->records.items);
    free(file->host);
}

static uint64_t size_of_fields(uint64_t fields)
{
    return WORD * (unsigned)__builtin_popcountll(fields);
}

#define TASK_AND_TIME (PERF_SAMPLE_TID | PERF_SAMPLE_TIME)
#define STAMP_FIELDS                                                                               \
    (TASK_AND_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU |                    \
     PERF_SAMPLE_IDENTIFIER)

/* perf sees to it that all events have their id in the same place. */
const struct perf_event *perf_event_of(const struct perf_file *file, struct span record)
{
    const struct perf_event *first = &file->events.items[0];
    uint64_t fields = first->attr.sample_type;
    if (file->events.count == 1 || !(fields & (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_ID)))
        return first;
    bool is_sample = perf_header(record).type == PERF_RECORD_SAMPLE;
    uint64_t nearer = fields & PERF_SAMPLE_IDENTIFIER ? 0
                      : is_sample ? PERF_SAMPLE_IP | TASK_AND_TIME | PERF_SAMPLE_ADDR
                                  : PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU;
    uint64_t distance = size_of_fields(fields & nearer);
    splay_tree_node found = splay_tree_lookup(
        file->event_by_id,
        span_u64(record, is_sample ? HEADER + distance : record.size - WORD - distance));
    return found ? &file->events.items[found->value] : is_sample ? NULL : first;
}

/* A sample has these fields near its start, and other records have them at their end. */
struct perf_stamp perf_stamp_of(const struct perf_file *file, struct span record)
{
    const struct perf_event *event = perf_event_of(file, record);
    bool is_sample = perf_header(record).type == PERF_RECORD_SAMPLE;
    if (!event || !(is_sample || event->attr.sample_id_all))
        return (struct perf_stamp){0};
    uint64_t fields = event->attr.sample_type & (is_sample ? UINT64_MAX : STAMP_FIELDS);
    uint64_t start =
        is_sample ? HEADER + size_of_fields(fields & (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP))
                  : record.size - size_of_fields(fields);
    struct span stamp = span_part(record, start, TO_THE_END);
    uint64_t task = fields & PERF_SAMPLE_TID ? span_u64(stamp, 0) : 0;
    uint64_t before_core =
        TASK_AND_TIME | PERF_SAMPLE_ADDR | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID;
    return (struct perf_stamp){
        fields & PERF_SAMPLE_TIME ? span_u64(stamp, size_of_fields(fields & PERF_SAMPLE_TID)) : 0,
        (uint32_t)task, (uint32_t)(task >> 32),
        fields & PERF_SAMPLE_CPU ? span_u32(stamp, size_of_fields(fields & before_core)) : 0};
}

const char *perf_build_id(const struct perf_file *file, const char *path)
{
    splay_tree_node found = splay_tree_lookup(file->build_id_by_path, (splay_tree_key)path);
    return found ? (const char *)found->value : NULL;
}
