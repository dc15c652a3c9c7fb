/* SPDX-License-Identifier: GPL-3.0-or-later */
/* make-shape SAMPLES SITES OBJECTS THREADS REGIONS [RANK] >TRACE: a probe trace of a program with
   that many of each. Its loops have four sites, and a few of them take most of the samples. With
   more objects than sites, a loop works on other objects in each burst. */
#include <err.h>
#include <math.h>
#include <stdlib.h>

#include "testsuite/eartrace.viewer/workload.h"
#include "viewer/trace/rows.h"

#define LOOP_SITES 4
#define BURST 32
#define BURSTS_IN_A_TURN 16 /* of one thread, as the recorder empties its queue */
#define OBJECT_SIZE ((uint64_t)4 << 20)
#define HEAP ((uint64_t)0x7e0000000000)

struct shape {
    uint64_t samples, sites, objects, threads, regions;
    const char *rank;
};

static bool write_bytes(void *out, const void *bytes, size_t size)
{
    return fwrite(bytes, size, 1, out) == 1;
}

static void add_settings(struct rows *rows, const struct shape *shape)
{
    const char *const settings[][2] = {
        {"program", "shape"},          {"engine", "probe"},          {"event", "data"},
        {"line_size", "64"},           {"page_size", "4096"},        {"latency_unit", "ticks"},
        {"duration_ns", "2000000000"}, {"covered_ns", "1900000000"}, {"rank", shape->rank}};
    for (size_t index = 0; index < ARRAY_SIZE(settings) - !shape->rank; index++)
        ADD_ROW(rows, INFO, EAR_TEXT(NAME, settings[index][0]), EAR_TEXT(TEXT, settings[index][1]));
}

#define FORMAT(buffer, ...) (snprintf(buffer, sizeof(buffer), __VA_ARGS__), buffer)

static void write_definitions(struct ear_encoder *encoder, const struct shape *shape)
{
    struct rows rows = {.encoder = encoder};
    char name[64], file[64], text[64];
    add_settings(&rows, shape);
    ADD_ROW(&rows, MODULES, EAR_NUMBER(ID, 1), EAR_TEXT(NAME, "shape"));
    for (uint64_t site = 0; site < shape->sites; site++)
        ADD_ROW(&rows, SITES, EAR_NUMBER(ID, site + 1), EAR_NUMBER(MODULE, 1),
                EAR_NUMBER(INSTRUCTION, 4096 + 8 * site), EAR_NUMBER(LINE, 1 + site % 256),
                EAR_TEXT(FUNCTION, FORMAT(name, "step_%lu", site / 16)),
                EAR_TEXT(FILE, FORMAT(file, "src/part%lu.c", site / 256)),
                EAR_TEXT(TEXT, FORMAT(text, "field%lu[i]", site % LOOP_SITES)),
                EAR_NUMBER(ELEMENT_SIZE, 8), EAR_NUMBER(FLAGS, site % LOOP_SITES == 0));
    for (uint64_t object = 0; object < shape->objects; object++) {
        ADD_ROW(&rows, OBJECTS, EAR_NUMBER(ID, object + 1), EAR_NUMBER(LINE, 1 + object % 256),
                EAR_TEXT(NAME, FORMAT(name, "array%lu", object)),
                EAR_TEXT(FILE, FORMAT(file, "src/setup%lu.c", object / 256)),
                EAR_NUMBER(MEMORY, EAR_MEMORY_HEAP), EAR_NUMBER(SIZE, OBJECT_SIZE));
        ADD_ROW(&rows, BLOCKS, EAR_NUMBER(OBJECT, object + 1), EAR_NUMBER(SIZE, OBJECT_SIZE),
                EAR_NUMBER(ADDRESS, HEAP + object * OBJECT_SIZE));
    }
    for (uint64_t thread = 0; thread < shape->threads; thread++)
        ADD_ROW(&rows, THREADS, EAR_NUMBER(ID, thread));
    for (uint64_t region = 0; region < shape->regions; region++)
        ADD_ROW(&rows, REGIONS, EAR_NUMBER(ID, region + 1), EAR_NUMBER(PARENT, 0),
                EAR_TEXT(NAME, FORMAT(name, "phase_%lu:%lu", region, 1 + region % 256)));
    require_written(rows_write(&rows));
}

/* The first site stores and the last gathers. The others stream, each thread through its part. */
static struct ear_sample sample_of(const struct shape *shape, uint64_t loop, uint32_t thread,
                                   uint64_t start, uint32_t step)
{
    uint64_t site = loop * LOOP_SITES + step % LOOP_SITES, part = OBJECT_SIZE / 8 / shape->threads;
    bool gathers = step % LOOP_SITES == LOOP_SITES - 1;
    uint64_t object = (site + (shape->objects > shape->sites ? start : 0)) % shape->objects;
    uint64_t element =
        gathers ? draw(OBJECT_SIZE / 8) : thread * part + (start + step / LOOP_SITES) % part;
    return (struct ear_sample){.address = HEAP + object * OBJECT_SIZE + 8 * element,
                               .weight = 1000,
                               .site = (uint32_t)site + 1,
                               .object = (uint32_t)object + 1,
                               .thread = thread,
                               .region = (uint32_t)(loop % shape->regions) + 1,
                               .latency = (int32_t)draw(gathers ? 400 : 8),
                               .core = (uint16_t)thread,
                               .size = 8,
                               .flags = (step % LOOP_SITES == 0 ? EAR_SAMPLE_STORE : 0) |
                                        (step == 0 ? EAR_SAMPLE_BURST_START : 0),
                               .new_lines = gathers || element % 8 == 0};
}

static void write_samples(struct ear_encoder *encoder, const struct shape *shape)
{
    struct ear_sample_batch *batch = ear_sample_batch_init(
        xcalloc(1, ear_sample_batch_size()),
        EAR_COLUMN_BIT(EAR_COLUMN_LATENCY) | EAR_COLUMN_BIT(EAR_COLUMN_NEW_LINES));
    uint64_t loops = shape->sites / LOOP_SITES;
    for (uint64_t burst = 0; burst < shape->samples / BURST; burst++) {
        uint64_t loop = (uint64_t)(pow(drand48(), 4) * (double)loops), start = draw(OBJECT_SIZE);
        uint32_t thread = (uint32_t)(burst / BURSTS_IN_A_TURN % shape->threads);
        for (uint32_t step = 0; step < BURST; step++) {
            struct ear_sample sample = sample_of(shape, loop, thread, start, step);
            sample.time = (burst * BURST + step) * 2000000000 / shape->samples;
            sample.epoch = sample.time / 10000000;
            if (ear_sample_batch_add(batch, &sample))
                require_written(ear_sample_batch_encode(batch, encoder));
        }
    }
    require_written(ear_sample_batch_encode(batch, encoder));
    free(batch);
}

int main(int argc, char **argv)
{
    uint64_t counts[5];
    for (int index = 0; index < (int)ARRAY_SIZE(counts); index++)
        if (index + 1 >= argc || (counts[index] = strtoull(argv[index + 1], NULL, 10)) == 0)
            errx(EXIT_FAILURE, "expected SAMPLES SITES OBJECTS THREADS REGIONS [RANK]");
    struct shape shape = {counts[0], counts[1], counts[2], counts[3], counts[4], argv[6]};
    srand48(shape.rank ? strtol(shape.rank, NULL, 10) : 0);

    void *memory = xmalloc(ear_encoder_size());
    struct ear_encoder *encoder = ear_encoder_init(memory, write_bytes, stdout);
    ear_encode_file_header(encoder, (const uint8_t[16]){(uint8_t)draw(256), (uint8_t)draw(256)});
    write_definitions(encoder, &shape);
    write_samples(encoder, &shape);
    write_table(encoder, &(struct ear_table_view){.table = EAR_TABLE_END});
    free(memory);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
