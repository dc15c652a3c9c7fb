/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "testsuite/eartrace.viewer/script.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "testsuite/eartrace.viewer/workload.h"

struct row {
    enum ear_table table;
    uint64_t present;
    int64_t numbers[EAR_COLUMN_LIMIT];
    const char *texts[EAR_COLUMN_LIMIT];
};

static struct row parse_row(char *line)
{
    line[strcspn(line, "\n")] = '\0';
    struct row row = {.table = (enum ear_table)strtoul(strsep(&line, "\t"), NULL, 10)};
    while (line) {
        unsigned long id = strtoul(strsep(&line, "\t"), NULL, 10);
        const char *value = strsep(&line, "\t");
        if (id >= EAR_COLUMN_LIMIT || !value)
            errx(EXIT_FAILURE, "bad column %lu", id);
        row.present |= EAR_COLUMN_BIT(id);
        row.texts[id] = *value == '\'' ? value + 1 : NULL;
        row.numbers[id] = (int64_t)strtoull(value, NULL, 0);
    }
    return row;
}

static void write_row(struct ear_encoder *encoder, const struct row *row)
{
    struct ear_column columns[EAR_COLUMN_LIMIT];
    uint32_t count = 0;
    for (enum ear_column_id id = EAR_COLUMN_ID; id < EAR_COLUMN_LIMIT; id++)
        if (row->present & EAR_COLUMN_BIT(id))
            columns[count++] =
                (struct ear_column){id, row->texts[id] ? EAR_CODING_TEXT : EAR_CODING_PLAIN,
                                    &row->numbers[id], &row->texts[id]};
    write_table(encoder, &(struct ear_table_view){row->table, 1, count, columns});
}

static struct ear_sample sample_of(const struct row *row)
{
    struct ear_sample sample = {0};
#define TAKE(column, member)                                                                       \
    sample.member = (__typeof__(sample.member))row->numbers[EAR_COLUMN_##column]
    TAKE(TIME, time);
    TAKE(ADDRESS, address);
    TAKE(WEIGHT, weight);
    TAKE(SITE, site);
    TAKE(OBJECT, object);
    TAKE(THREAD, thread);
    TAKE(REGION, region);
    TAKE(LATENCY, latency);
    TAKE(CORE, core);
    TAKE(NODE, node);
    TAKE(FLAGS, flags);
    TAKE(LEVEL, level);
    TAKE(TLB, tlb);
    return sample;
}

void write_script(struct ear_encoder *encoder, FILE *in)
{
    void *memory = xcalloc(1, ear_sample_batch_size());
    struct ear_sample_batch *batch = NULL;
    char *line = NULL;
    size_t capacity = 0;
    for (bool more = true; more;) {
        more = getline(&line, &capacity, in) > 0;
        struct row row = more ? parse_row(line) : (struct row){0};
        bool is_sample = row.table == EAR_TABLE_SAMPLES;
        if (is_sample && !batch)
            batch = ear_sample_batch_init(memory, row.present);
        if (batch &&
            (!is_sample || ear_sample_batch_add(batch, (struct ear_sample[]){sample_of(&row)}))) {
            require_written(ear_sample_batch_encode(batch, encoder));
            batch = NULL;
        }
        if (more && !is_sample)
            write_row(encoder, &row);
    }
    free(line);
    free(memory);
}
