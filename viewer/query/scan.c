/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/query/scan.h"

_Static_assert(EAR_MAX_ROWS <= UINT16_MAX + 1, "a batch keeps row numbers in 16 bits");

static enum coverage covers_value(const struct condition *condition, uint64_t value)
{
    value &= condition->mask;
    return ranges_cover(&condition->ranges, (struct range){value, value});
}

/* Judged from the column's header alone. */
static enum coverage covers_chunk(const struct condition *condition, const struct chunk *chunk)
{
    const struct ear_column_header *column = chunk_column(chunk, condition->column);
    if (!column)
        return COVERS_NONE;
    struct range span = {(uint64_t)column->min, (uint64_t)column->max};
    if (span.first == span.last)
        return covers_value(condition, span.first);
    /* The header's bounds are signed, and conditions are not. */
    if (span.first > span.last || condition->mask != UINT64_MAX)
        return COVERS_SOME;
    return ranges_cover(&condition->ranges, span);
}

static enum coverage covers_sum(const struct condition *condition, const struct decoder *sums,
                                uint32_t row)
{
    column_set columns = decoder_columns(sums);
    if (!(columns & COLUMN_SET(condition->column)))
        return COVERS_SOME;
    uint64_t value = decoder_value(sums, condition->column, row);
    if (SUM_KEYS & COLUMN_SET(condition->column) ||
        (condition->column == EAR_COLUMN_FLAGS && condition->mask == EAR_SAMPLE_STORE))
        return covers_value(condition, value);
    if (condition->column != EAR_COLUMN_ADDRESS)
        return COVERS_SOME;
    struct range span = {value, decoder_value(sums, EAR_COLUMN_LAST_ADDRESS, row)};
    return ranges_cover(&condition->ranges, span);
}

struct walk {
    struct trace *trace;
    const struct scanner *scanner;
    LIST(const struct condition *) undecided; /* by the headers of the chunk at hand */
    struct batch batch;
};

/* Returns false if the headers rule the whole chunk out. */
static bool find_undecided(struct walk *walk, const struct selection *selection,
                           const struct chunk *chunk)
{
    walk->undecided.count = 0;
    for (size_t index = 0; index < selection->conditions.count; index++) {
        const struct condition *condition = &selection->conditions.items[index];
        enum coverage coverage = covers_chunk(condition, chunk);
        if (coverage == COVERS_NONE)
            return false;
        if (coverage == COVERS_SOME)
            LIST_ADD(walk->undecided, condition);
    }
    return true;
}

/* Returns false if the samples are needed. */
static bool settle_from_sums(struct walk *walk, struct chunk *sums)
{
    struct decoder *decoder = walk->trace->decoder;
    if (!sums || !decoder_load(decoder, sums, EVERY_COLUMN))
        return false;

    struct batch *batch = &walk->batch;
    batch->count = 0;
    for (uint32_t row = 0; row < sums->header.rows; row++) {
        enum coverage least = COVERS_ALL;
        for (size_t index = 0; index < walk->undecided.count; index++) {
            enum coverage coverage = covers_sum(walk->undecided.items[index], decoder, row);
            least = MIN(least, coverage);
        }
        if (least == COVERS_SOME)
            return false;
        if (least == COVERS_ALL)
            batch->rows[batch->count++] = (uint16_t)row;
    }
    const struct scanner *scanner = walk->scanner;
    return batch->count == 0 || (scanner->take_sums && scanner->take_sums(scanner->context, batch));
}

static void narrow(struct batch *batch, const struct condition *condition)
{
    const uint64_t *values = decoder_values(batch->decoder, condition->column);
    size_t kept = 0;
    for (size_t index = 0; index < batch->count; index++) {
        uint16_t row = batch->rows[index];
        batch->rows[kept] = row;
        kept += covers_value(condition, values[row]) == COVERS_ALL;
    }
    batch->count = kept;
}

/* Returns whether there are rows to hand over. */
static bool select_samples(struct walk *walk, struct chunk *samples)
{
    struct decoder *decoder = walk->trace->decoder;
    struct batch *batch = &walk->batch;
    batch->count = samples->header.rows;
    for (size_t row = 0; row < batch->count; row++)
        batch->rows[row] = (uint16_t)row;

    for (size_t index = 0; index < walk->undecided.count && batch->count > 0; index++) {
        const struct condition *condition = walk->undecided.items[index];
        if (!decoder_load(decoder, samples, COLUMN_SET(condition->column)))
            return false;
        narrow(batch, condition);
    }
    return batch->count > 0 && decoder_load(decoder, samples, walk->scanner->columns);
}

void scan(struct trace *trace, const struct selection *selection, const struct scanner *scanner)
{
    struct walk walk = {.trace = trace, .scanner = scanner, .batch.decoder = trace->decoder};
    for (size_t index = 0; index < trace->segments.count; index++) {
        const struct segment *segment = &trace->segments.items[index];
        if (!segment->samples->unreadable && find_undecided(&walk, selection, segment->samples) &&
            !settle_from_sums(&walk, segment->sums) && select_samples(&walk, segment->samples) &&
            !scanner->take_samples(scanner->context, &walk.batch))
            break;
    }
    free(walk.undecided.items);
}

static bool note_found(void *context, const struct batch *batch)
{
    (void)batch;
    *(bool *)context = true;
    return false;
}

bool any_sample_selected(struct trace *trace, const struct selection *selection)
{
    bool found = false;
    scan(trace, selection, &(struct scanner){.take_samples = note_found, .context = &found});
    return found;
}
