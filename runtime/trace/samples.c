/* SPDX-License-Identifier: MIT */
#include "runtime/trace/samples.h"

/* X(column, member of ear_sample, coding) */
#define REQUIRED_COLUMNS(X)                                                                        \
    X(SITE, site, PLAIN)                                                                           \
    X(TIME, time, DELTA)                                                                           \
    X(ADDRESS, address, SITE_DELTA)                                                                \
    X(OBJECT, object, SITE_DELTA)                                                                  \
    X(THREAD, thread, DELTA)                                                                       \
    X(CORE, core, DELTA)                                                                           \
    X(REGION, region, DELTA)                                                                       \
    X(EPOCH, epoch, DELTA)                                                                         \
    X(WEIGHT, weight, DELTA)                                                                       \
    X(SIZE, size, SITE_DELTA)                                                                      \
    X(FLAGS, flags, SITE_DELTA)
#define OPTIONAL_COLUMNS(X)                                                                        \
    X(LATENCY, latency, PLAIN)                                                                     \
    X(NEW_LINES, new_lines, PLAIN)                                                                 \
    X(LEVEL, level, PLAIN)                                                                         \
    X(SNOOP, snoop, PLAIN)                                                                         \
    X(TLB, tlb, PLAIN)                                                                             \
    X(NODE, node, PLAIN)
#define SAMPLE_COLUMNS(X) REQUIRED_COLUMNS(X) OPTIONAL_COLUMNS(X)

#define SUM_COLUMNS(X)                                                                             \
    X(SITE, site, PLAIN)                                                                           \
    X(OBJECT, object, PLAIN)                                                                       \
    X(THREAD, thread, PLAIN)                                                                       \
    X(REGION, region, PLAIN)                                                                       \
    X(FLAGS, flags, PLAIN)                                                                         \
    X(SAMPLES, samples, PLAIN)                                                                     \
    X(ACCESSES, accesses, PLAIN)                                                                   \
    X(TIMED_ACCESSES, timed_accesses, PLAIN)                                                       \
    X(LATENCY_SUM, latency_sum, PLAIN)                                                             \
    X(NEW_LINES, new_lines, PLAIN)                                                                 \
    X(ADDRESS, address, PLAIN)                                                                     \
    X(LAST_ADDRESS, last_address, PLAIN)                                                           \
    X(L1_MISSES, l1_misses, PLAIN)                                                                 \
    X(L2_MISSES, l2_misses, PLAIN)                                                                 \
    X(LLC_MISSES, llc_misses, PLAIN)                                                               \
    X(TLB_MISSES, tlb_misses, PLAIN)                                                               \
    X(PAGE_WALKS, page_walks, PLAIN)

/* The spare line keeps a row's cells in different cache sets. */
#define DECLARE_COLUMN(column, member, coding) int64_t member[EAR_MAX_ROWS + 8];
#define DESCRIBE_COLUMN(column, member, coding)                                                    \
    {EAR_COLUMN_##column, EAR_CODING_##coding, table->member, NULL},
#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])

#define SUM_INDEX_BITS 16
_Static_assert((1u << SUM_INDEX_BITS) >= 2 * EAR_MAX_ROWS, "the index stays half empty");

struct sample_table {
    uint32_t rows;
    SAMPLE_COLUMNS(DECLARE_COLUMN)
};

struct sum_table {
    uint32_t rows;
    SUM_COLUMNS(DECLARE_COLUMN)
    /* Rows by the hash of their keys. An entry counts only if its row leads back to it, so the
       index is never cleared, and most of its pages are never touched. */
    uint16_t index[1u << SUM_INDEX_BITS], slot_of_row[EAR_MAX_ROWS];
};

struct ear_sample_batch {
    uint64_t sample_columns, sum_columns;
    struct sample_table samples;
    struct sum_table sums;
};

size_t ear_sample_batch_size(void)
{
    return sizeof(struct ear_sample_batch);
}

static void empty(struct ear_sample_batch *batch)
{
    batch->samples.rows = batch->sums.rows = 0;
}

struct ear_sample_batch *ear_sample_batch_init(void *memory, uint64_t optional_columns)
{
    struct ear_sample_batch *batch = memory;
#define ADD_BIT(column, member, coding) | EAR_COLUMN_BIT(EAR_COLUMN_##column)
    batch->sample_columns = optional_columns REQUIRED_COLUMNS(ADD_BIT);
    batch->sum_columns = optional_columns | ~EAR_COLUMN_BIT(EAR_COLUMN_NEW_LINES);
    if (!(optional_columns & EAR_COLUMN_BIT(EAR_COLUMN_LATENCY)))
        batch->sum_columns &=
            ~(EAR_COLUMN_BIT(EAR_COLUMN_TIMED_ACCESSES) | EAR_COLUMN_BIT(EAR_COLUMN_LATENCY_SUM));
#define DROP_UNKNOWABLE(column, member, source, source_member, least)                              \
    if (!(optional_columns & EAR_COLUMN_BIT(EAR_COLUMN_##source)))                                 \
        batch->sum_columns &= ~EAR_COLUMN_BIT(EAR_COLUMN_##column);
    EAR_SAMPLED_MISSES(DROP_UNKNOWABLE)
    empty(batch);
    return batch;
}

static uint32_t sum_row(struct sum_table *sums, const struct ear_sample *sample)
{
    const uint64_t golden = 0x9e3779b97f4a7c15u;
    int64_t store = sample->flags & EAR_SAMPLE_STORE;
    uint64_t hash = ((uint64_t)sample->site << 32 | sample->object) * golden;
    hash = (hash ^ ((uint64_t)sample->thread << 32 | sample->region)) * golden;

    uint16_t slot = (uint16_t)(hash >> (64 - SUM_INDEX_BITS));
    for (uint32_t row; (row = sums->index[slot]) < sums->rows && sums->slot_of_row[row] == slot;
         slot++) {
        if (sums->site[row] == sample->site && sums->object[row] == sample->object &&
            sums->thread[row] == sample->thread && sums->region[row] == sample->region &&
            sums->flags[row] == store)
            return row;
    }

    uint32_t row = sums->rows++;
    sums->index[slot] = (uint16_t)row;
    sums->slot_of_row[row] = slot;
#define CLEAR_CELL(column, member, coding) sums->member[row] = 0;
    SUM_COLUMNS(CLEAR_CELL)
#define MARK_UNKNOWN(column, member, source, source_member, least) sums->member[row] = -1;
    EAR_SAMPLED_MISSES(MARK_UNKNOWN)
    sums->site[row] = sample->site;
    sums->object[row] = sample->object;
    sums->thread[row] = sample->thread;
    sums->region[row] = sample->region;
    sums->flags[row] = store;
    sums->address[row] = sums->last_address[row] = (int64_t)sample->address;
    return row;
}

static void add_misses(struct sum_table *sums, uint32_t row, const struct ear_sample *sample)
{
#define ADD_MISS(column, member, source, source_member, least)                                     \
    if (sample->source_member)                                                                     \
        sums->member[row] += (sums->member[row] < 0) +                                             \
                             (int64_t)sample->weight * (sample->source_member >= (least));
    EAR_SAMPLED_MISSES(ADD_MISS)
}

static void add_to_sums(struct sum_table *sums, const struct ear_sample *sample)
{
    uint32_t row = sum_row(sums, sample);
    int64_t weight = (int64_t)sample->weight;
    sums->samples[row]++;
    sums->accesses[row] += weight;
    sums->new_lines[row] += weight * sample->new_lines;
    if (!(sample->flags & EAR_SAMPLE_UNTIMED)) {
        sums->timed_accesses[row] += weight;
        sums->latency_sum[row] += weight * sample->latency;
    }
    if (sample->level | sample->tlb)
        add_misses(sums, row, sample);
    if (sample->address < (uint64_t)sums->address[row])
        sums->address[row] = (int64_t)sample->address;
    if (sample->address > (uint64_t)sums->last_address[row])
        sums->last_address[row] = (int64_t)sample->address;
}

bool ear_sample_batch_add(struct ear_sample_batch *batch, const struct ear_sample *sample)
{
    uint32_t row = batch->samples.rows++;
#define STORE_CELL(column, member, coding) batch->samples.member[row] = (int64_t)sample->member;
#define STORE_IF_WANTED(column, member, coding)                                                    \
    if (batch->sample_columns & EAR_COLUMN_BIT(EAR_COLUMN_##column))                               \
    STORE_CELL(column, member, coding)
    REQUIRED_COLUMNS(STORE_CELL)
    OPTIONAL_COLUMNS(STORE_IF_WANTED)
    add_to_sums(&batch->sums, sample);
    return batch->samples.rows == EAR_MAX_ROWS;
}

uint32_t ear_sample_batch_rows(const struct ear_sample_batch *batch)
{
    return batch->samples.rows;
}

/* Encodes those of `view`'s columns that are in the set `wanted`. */
static bool encode_some(struct ear_encoder *encoder, struct ear_table_view view, uint64_t wanted)
{
    struct ear_column kept[EAR_MAX_COLUMNS];
    uint32_t count = 0;
    for (uint32_t index = 0; index < view.column_count; index++)
        if (wanted & EAR_COLUMN_BIT(view.columns[index].id))
            kept[count++] = view.columns[index];
    view.columns = kept;
    view.column_count = count;
    return ear_encode_table(encoder, &view);
}

static bool encode_samples(const struct sample_table *table, struct ear_encoder *encoder,
                           uint64_t wanted)
{
    const struct ear_column columns[] = {SAMPLE_COLUMNS(DESCRIBE_COLUMN)};
    struct ear_table_view view = {EAR_TABLE_SAMPLES, table->rows, COUNT_OF(columns), columns};
    return encode_some(encoder, view, wanted);
}

static bool encode_sums(const struct sum_table *table, struct ear_encoder *encoder, uint64_t wanted)
{
    const struct ear_column columns[] = {SUM_COLUMNS(DESCRIBE_COLUMN)};
    struct ear_table_view view = {EAR_TABLE_SUMS, table->rows, COUNT_OF(columns), columns};
    return encode_some(encoder, view, wanted);
}

bool ear_sample_batch_encode(struct ear_sample_batch *batch, struct ear_encoder *encoder)
{
    if (batch->samples.rows == 0)
        return true;
    bool written = encode_samples(&batch->samples, encoder, batch->sample_columns) &&
                   encode_sums(&batch->sums, encoder, batch->sum_columns);
    empty(batch);
    return written;
}

void ear_set_sample_column(struct ear_sample *samples, size_t count, enum ear_column_id id,
                           const uint64_t *values)
{
#define SET_MEMBER(column, member, coding)                                                         \
    for (size_t row = 0; id == EAR_COLUMN_##column && row < count; row++)                          \
        samples[row].member = (__typeof__(samples->member))values[row];
    SAMPLE_COLUMNS(SET_MEMBER)
}
