/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Writes traces with known content to standard output, through the runtime's own encoder.

   make-trace known           the loops of workload.c, one after another
   make-trace mixed COUNT     COUNT samples drawn from those loops at random
   make-trace bare            as known, from an engine that times nothing
   make-trace later           as known, with a table and columns that a later release might add
   make-trace empty           a whole run with no samples
   make-trace names           objects whose names a terminal or a spreadsheet would act on
   make-trace script          the rows on standard input; see script.h
   make-trace nonsense SEED   well-formed chunks of random values
   make-trace mutated SEED    as known, with bytes changed and the checksums put right
   make-trace damaged SEED    as known, with bytes changed or lost

   With NO_SUMS set in the environment, the SUMS chunks are left out. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "testsuite/eartrace.viewer/script.h"
#include "testsuite/eartrace.viewer/workload.h"

enum harm { HARM_NONE, HARM_HIDDEN, HARM_OPEN, HARM_ADDITIONS };

static void restore_checksums(unsigned char *bytes, size_t data_start, size_t size)
{
    struct ear_chunk_header *header = (struct ear_chunk_header *)bytes;
    header->data_checksum = XXH64(bytes + data_start, size - data_start, 0);
    header->checksum =
        XXH64(bytes + sizeof header->checksum, data_start - sizeof header->checksum, 0);
}

/* Columns of one value have no data. */
static bool write_with_additions(const struct ear_chunk_header *header, size_t size)
{
    static const struct ear_column_header added[] = {{.id = EAR_COLUMN_LIMIT, .min = 7, .max = 7},
                                                     {.id = 64 + EAR_COLUMN_WEIGHT},
                                                     {.id = UINT16_MAX}};
    unsigned char *copy = memcpy(xmalloc(size + sizeof added), header, sizeof *header);
    memcpy(copy + sizeof *header, added, sizeof added);
    memcpy(copy + sizeof *header + sizeof added, header + 1, size - sizeof *header);
    ((struct ear_chunk_header *)copy)->columns += ARRAY_SIZE(added);
    size += sizeof added;
    restore_checksums(copy, size - header->data_size, size);
    bool written = fwrite(copy, size, 1, stdout) == 1;
    free(copy);
    return written;
}

static bool write_chunk(void *context, const void *bytes, size_t size)
{
    enum harm harm = *(const enum harm *)context;
    const struct ear_chunk_header *header = bytes;
    bool is_chunk = memcmp(bytes, EAR_FILE_MAGIC, strlen(EAR_FILE_MAGIC)) != 0;
    if (is_chunk && header->table == EAR_TABLE_SUMS && getenv("NO_SUMS"))
        return true;
    if (is_chunk && harm == HARM_ADDITIONS)
        return write_with_additions(header, size);
    if (!is_chunk || harm == HARM_NONE || draw(3) != 0)
        return fwrite(bytes, size, 1, stdout) == 1;

    unsigned char *copy = memcpy(xmalloc(size), bytes, size);
    size_t data_start = sizeof *header + header->columns * sizeof(struct ear_column_header);
    for (uint64_t changes = 1 + draw(4); changes > 0; changes--)
        copy[draw(draw(2) ? data_start : size)] ^= (unsigned char)(1u << draw(8));
    if (harm == HARM_HIDDEN)
        restore_checksums(copy, data_start, size);
    else if (draw(2))
        size = 1 + draw(size - 1);
    bool written = fwrite(copy, size, 1, stdout) == 1;
    free(copy);
    return written;
}

static int64_t awkward_number(void)
{
    static const int64_t edges[] = {-1, -2, INT64_MIN, INT64_MAX, UINT32_MAX, 1LL << 40};
    if (draw(2))
        return (int64_t)draw(8);
    return draw(2) ? edges[draw(ARRAY_SIZE(edges))] : (int64_t)draw(UINT64_MAX);
}

static void write_nonsense_table(struct ear_encoder *encoder, enum ear_table table)
{
    enum { ROWS = 40 };
    static const char *const words[] = {"",           "x",
                                        "line_size",  "page_size",
                                        "covered_ns", "0",
                                        "3",          "18446744073709551614",
                                        "a/b.c",      "\xff\x1b[2J\n"};
    static int64_t values[EAR_COLUMN_LIMIT][ROWS];
    static const char *texts[EAR_COLUMN_LIMIT][ROWS];
    const uint64_t text_columns =
        EAR_COLUMN_BIT(EAR_COLUMN_NAME) | EAR_COLUMN_BIT(EAR_COLUMN_TEXT) |
        EAR_COLUMN_BIT(EAR_COLUMN_FUNCTION) | EAR_COLUMN_BIT(EAR_COLUMN_FILE) |
        EAR_COLUMN_BIT(EAR_COLUMN_DIRECTORY) | EAR_COLUMN_BIT(EAR_COLUMN_FIELD) |
        EAR_COLUMN_BIT(EAR_COLUMN_INLINE_STACK) | EAR_COLUMN_BIT(EAR_COLUMN_LOOPS) |
        EAR_COLUMN_BIT(EAR_COLUMN_NAMED_FIELDS);

    struct ear_column columns[EAR_COLUMN_LIMIT];
    uint32_t count = 0;
    for (enum ear_column_id id = EAR_COLUMN_ID; id < EAR_COLUMN_LIMIT; id++) {
        for (size_t row = 0; row < ROWS; row++) {
            values[id][row] = awkward_number();
            texts[id][row] = words[draw(ARRAY_SIZE(words))];
        }
        enum ear_coding coding =
            text_columns & EAR_COLUMN_BIT(id) ? EAR_CODING_TEXT : (enum ear_coding)draw(2);
        if (draw(10) != 0)
            columns[count++] = (struct ear_column){id, coding, values[id], texts[id]};
    }
    write_table(encoder, &(struct ear_table_view){table, (uint32_t)draw(ROWS + 1), count, columns});
}

static void write_nonsense(struct ear_encoder *encoder)
{
    for (unsigned index = 0; index < 3 * EAR_TABLE_SUMMARY; index++) {
        enum ear_table table = (enum ear_table)(1 + index % EAR_TABLE_SUMMARY);
        if (table != EAR_TABLE_SUMMARY || draw(8) == 0)
            write_nonsense_table(encoder, table);
    }
    const char *name = "engine", *engine = draw(2) ? "exact" : "probe";
    const struct ear_column columns[] = {{EAR_COLUMN_NAME, EAR_CODING_TEXT, NULL, &name},
                                         {EAR_COLUMN_TEXT, EAR_CODING_TEXT, NULL, &engine}};
    write_table(encoder, &(struct ear_table_view){EAR_TABLE_INFO, 1, ARRAY_SIZE(columns), columns});
}

static void write_content(struct ear_encoder *encoder, const char *kind, uint64_t number)
{
    if (strcmp(kind, "script") == 0) {
        write_script(encoder, stdin);
        return;
    }
    if (strcmp(kind, "nonsense") == 0) {
        write_nonsense(encoder);
        return;
    }
    bool timed = strcmp(kind, "bare") != 0;
    write_catalog(encoder, timed);
    if (strcmp(kind, "later") == 0)
        write_table(encoder, &(struct ear_table_view){.table = UINT16_MAX, .rows = 5});
    if (strcmp(kind, "names") == 0)
        write_awkward_names(encoder);
    if (strcmp(kind, "mixed") == 0)
        write_mixed_samples(encoder, number);
    else if (strcmp(kind, "empty") != 0)
        write_known_samples(encoder, timed);
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        fputs("usage: make-trace KIND [NUMBER] >TRACE\n", stderr);
        return EXIT_FAILURE;
    }
    uint64_t number = argc > 2 ? strtoull(argv[2], NULL, 10) : 0;
    srand48((long)number);
    enum harm harm = strcmp(argv[1], "mutated") == 0 ? HARM_HIDDEN : HARM_NONE;
    if (strcmp(argv[1], "damaged") == 0)
        harm = HARM_OPEN;
    if (strcmp(argv[1], "later") == 0)
        harm = HARM_ADDITIONS;

    void *memory = xmalloc(ear_encoder_size());
    struct ear_encoder *encoder = ear_encoder_init(memory, write_chunk, &harm);
    ear_encode_file_header(encoder, (const uint8_t[16]){1});
    write_content(encoder, argv[1], number);
    write_table(encoder, &(struct ear_table_view){.table = EAR_TABLE_END});
    free(memory);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
