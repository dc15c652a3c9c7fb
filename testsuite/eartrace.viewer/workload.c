/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "testsuite/eartrace.viewer/workload.h"

#include <err.h>
#include <stdlib.h>

#define THREADS 4
#define X 0x7f0000000010 /* as malloc places a large block */
#define VAL 0x7f0000100000
#define Y 0x7f0000200000
#define NORM 0x404080
#define OTHER_X 0x55550000a000
#define STACK 0x7ffd00000000

#define NUMBERS(id, ...)                                                                           \
    {                                                                                              \
        EAR_COLUMN_##id, EAR_CODING_PLAIN, (const int64_t[]){__VA_ARGS__}, NULL                    \
    }
#define TEXTS(id, ...)                                                                             \
    {                                                                                              \
        EAR_COLUMN_##id, EAR_CODING_TEXT, NULL, (const char *const[])                              \
        {                                                                                          \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }
#define WRITE(table, rows, ...)                                                                    \
    do {                                                                                           \
        const struct ear_column columns[] = {__VA_ARGS__};                                         \
        write_table(encoder, &(struct ear_table_view){EAR_TABLE_##table, rows,                     \
                                                      ARRAY_SIZE(columns), columns});              \
    } while (0)

/* Each thread takes a quarter of a loop's samples, and runs on the core of twice its number. */
static const struct loop {
    uint32_t site, object, region;
    uint64_t base, stride, count, weight;
    int32_t even_latency, odd_latency;
    uint8_t flags;
} loops[] = {
    /* x is sampled at two rates, under two ids; its weighted mean latency is 397. */
    {1, 1, 2, X, 64, 8192, 100, 400, 400, 0},
    {1, 7, 2, X, 64, 8192, 1, 97, 97, 0},
    /* A stream: its mean is 2 only if nothing is clamped first. */
    {2, 2, 2, VAL, 8, 16384, 100, -10, 14, 0},
    {3, 3, 1, Y, 8, 4096, 10, 999, 999, EAR_SAMPLE_STORE | EAR_SAMPLE_UNTIMED},
    {4, 4, 3, NORM, 0, 1024, 1, 50, 50, EAR_SAMPLE_STORE},
    {5, 5, 0, OTHER_X, 4, 1024, 2, -5, -5, 0},
    {5, 6, 0, STACK, 8, 64, 1, 3, 3, 0},
    {0, 0, 0, 0x1000, 8, 16, 1, 1, 1, 0},
};

uint64_t draw(uint64_t limit)
{
    return ((uint64_t)mrand48() << 32 ^ (uint32_t)mrand48()) % limit;
}

void require_written(bool written)
{
    if (!written)
        errx(EXIT_FAILURE, "cannot write the trace");
}

void write_table(struct ear_encoder *encoder, const struct ear_table_view *table)
{
    require_written(ear_encode_table(encoder, table));
}

static void write_settings(struct ear_encoder *encoder, bool timed)
{
    WRITE(INFO, 9,
          TEXTS(NAME, "program", "engine", "event", "line_size", "page_size", "period", "lost",
                "duration_ns", "OMP_NUM_THREADS"),
          TEXTS(TEXT, "/opt/spmv", "probe", "data", "64", "4096", "adaptive", "0", "1", "4"));
    WRITE(INFO, 3, TEXTS(NAME, "lost", "duration_ns", "covered_ns"),
          TEXTS(TEXT, "7", "2000000000", "1500000000"));
    if (timed)
        WRITE(INFO, 2, TEXTS(NAME, "latency_unit", "unseen_ns"), TEXTS(TEXT, "ticks", "150000000"));
}

void write_catalog(struct ear_encoder *encoder, bool timed)
{
    write_settings(encoder, timed);
    WRITE(MODULES, 2, NUMBERS(ID, 1, 2), TEXTS(NAME, "/opt/spmv", "/lib/libaux.so"));
    WRITE(SITES, 5, NUMBERS(ID, 1, 2, 3, 4, 5), NUMBERS(MODULE, 1, 1, 1, 1, 2),
          NUMBERS(INSTRUCTION, 0x11c4, 0x11d0, 0x11f8, 0x1300, 0x2040),
          TEXTS(FUNCTION, "multiply", "multiply", "multiply", "reduce", "pick<int, 2>"),
          TEXTS(FILE, "src/spmv.c", "src/spmv.c", "src/spmv.c", "src/spmv.c", "aux.cc"),
          NUMBERS(LINE, 20, 20, 22, 31, 9),
          TEXTS(TEXT, "x[col[j]]", "m->val[j]", "y[i]", "norm[t].sum", "*p"),
          TEXTS(FIELD, "", "", "", "partial.sum", ""),
          TEXTS(INLINE_STACK, "dot src/spmv.c:20\nmultiply src/spmv.c:40", "", "", "", ""),
          NUMBERS(ELEMENT_SIZE, 8, 8, 8, 8, 0));
    WRITE(OBJECTS, 7, NUMBERS(ID, 1, 2, 3, 4, 5, 6, 7),
          TEXTS(NAME, "x", "m->val", "y", "norm", "x", "stack of thread 1", "x"),
          TEXTS(FILE, "src/main.c", "src/csr.c", "src/main.c", "src/spmv.c", "aux.cc", "",
                "../src/main.c"),
          NUMBERS(LINE, 33, 52, 34, 5, 7, 0, 33),
          NUMBERS(MEMORY, EAR_MEMORY_HEAP, EAR_MEMORY_HEAP, EAR_MEMORY_HEAP, EAR_MEMORY_GLOBAL,
                  EAR_MEMORY_HEAP, EAR_MEMORY_STACK, EAR_MEMORY_HEAP),
          NUMBERS(SIZE, 524288, 131072, 32768, 32, 4096, 0, 1024));
    WRITE(BLOCKS, 5, NUMBERS(OBJECT, 1, 2, 3, 4, 5), NUMBERS(ADDRESS, X, VAL, Y, NORM, OTHER_X),
          NUMBERS(SIZE, 524288, 131072, 32768, 32, 4096));
    WRITE(THREADS, THREADS, NUMBERS(ID, 0, 1, 2, 3));
    WRITE(REGIONS, 3, NUMBERS(ID, 1, 2, 3), NUMBERS(PARENT, 0, 1, 0),
          TEXTS(NAME, "solve", "rows", "rows"));
}

void write_awkward_names(struct ear_encoder *encoder)
{
    WRITE(OBJECTS, 7, NUMBERS(ID, 1, 2, 3, 4, 5, 6, 7),
          TEXTS(NAME, "=SUM(A1)", "\x1b[2Jwipe", "a,\"b\"", "*p", "größe", "bad\xff\xc2\x9b\n",
                "@cmd"));
}

static struct ear_sample sample_of(const struct loop *loop, uint64_t step, uint64_t time)
{
    uint32_t thread = (uint32_t)(step * THREADS / loop->count);
    uint64_t offset = loop->stride ? step * loop->stride : thread * sizeof(double);
    return (struct ear_sample){.time = time,
                               .address = loop->base + offset,
                               .weight = loop->weight,
                               .site = loop->site,
                               .object = loop->object,
                               .thread = thread,
                               .region = loop->region,
                               .latency = step % 2 ? loop->odd_latency : loop->even_latency,
                               .core = (uint16_t)(2 * thread),
                               .size = 8,
                               .flags = loop->flags,
                               .new_lines = loop->stride && offset % 64 == 0};
}

static struct ear_sample_batch *new_batch(bool timed)
{
    uint64_t columns = EAR_COLUMN_BIT(EAR_COLUMN_LATENCY) | EAR_COLUMN_BIT(EAR_COLUMN_NEW_LINES);
    return ear_sample_batch_init(xcalloc(1, ear_sample_batch_size()), timed ? columns : 0);
}

/* A chunk for each loop, and a microsecond for each sample. */
void write_known_samples(struct ear_encoder *encoder, bool timed)
{
    struct ear_sample_batch *batch = new_batch(timed);
    uint64_t written = 0;
    for (const struct loop *loop = loops; loop < loops + ARRAY_SIZE(loops); loop++) {
        for (uint64_t step = 0; step < loop->count; step++) {
            struct ear_sample sample = sample_of(loop, step, 1000 * written++);
            ear_sample_batch_add(batch, &sample);
        }
        require_written(ear_sample_batch_encode(batch, encoder));
    }
    free(batch);
}

void write_mixed_samples(struct ear_encoder *encoder, uint64_t count)
{
    struct ear_sample_batch *batch = new_batch(true);
    for (uint64_t index = 0; index < count; index++) {
        const struct loop *loop = &loops[draw(ARRAY_SIZE(loops))];
        struct ear_sample sample = sample_of(loop, draw(loop->count), 1000 * index);
        sample.latency += 26 * (int32_t)draw(3);
        if (ear_sample_batch_add(batch, &sample))
            require_written(ear_sample_batch_encode(batch, encoder));
    }
    require_written(ear_sample_batch_encode(batch, encoder));
    free(batch);
}
