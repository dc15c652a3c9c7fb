/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/query/margins.h"

#include <math.h>

#include "viewer/query/grouper.h"

/* A variance needs far fewer samples than a large trace has; of more, only some chunks are read. */
#define ENOUGH_SAMPLES (1u << 20)
#define FEWEST_BURSTS_FOR_A_MEAN 5
#define NORMAL_QUANTILE 1.96
#define MEASURES (COLUMN_COUNT - FIRST_MEASURE)

#define MISS_PART(column, ...) PART_##column,
enum part {
    PART_ACCESSES,
    PART_LOADS,
    PART_STORES,
    PART_NEW_LINES,
    EAR_SAMPLED_MISSES(MISS_PART) PART_TIMED,
    PART_LATENCY,
    PARTS
};

struct spread {
    uint64_t burst; /* the last one that this row had a part in */
    uint64_t bursts, samples;
    double in_burst[PARTS];
    double squares[PARTS], timed_times_latency; /* of the sums of the bursts before it */
};

struct pass {
    struct row_finder finder;
    struct spread *spreads; /* by row */
    uint64_t burst;
    uint32_t bursts[EAR_MAX_ROWS]; /* counted from the start of the chunk at hand */
};

/* With no marks, every sample was drawn on its own. */
static void number_bursts(struct pass *pass, const struct batch *batch)
{
    const uint64_t *flags = decoder_values(batch->decoder, EAR_COLUMN_FLAGS);
    const uint64_t *threads = decoder_values(batch->decoder, EAR_COLUMN_THREAD);
    uint32_t rows = batch->chunk->header.rows, burst = 0;
    uint64_t marks = 0;
    for (uint32_t row = 0; row < rows; row++)
        marks |= flags[row] & EAR_SAMPLE_BURST_START;
    for (uint32_t row = 0; row < rows; row++)
        pass->bursts[row] = burst += !marks || flags[row] & EAR_SAMPLE_BURST_START ||
                                     (row > 0 && threads[row] != threads[row - 1]);
}

static void close_burst(struct spread *spread)
{
    spread->timed_times_latency += spread->in_burst[PART_TIMED] * spread->in_burst[PART_LATENCY];
    for (size_t part = 0; part < PARTS; part++) {
        spread->squares[part] += spread->in_burst[part] * spread->in_burst[part];
        spread->in_burst[part] = 0;
    }
}

static bool take_samples(void *context, const struct batch *batch)
{
    struct pass *pass = context;
    const uint64_t *weights = decoder_values(batch->decoder, EAR_COLUMN_WEIGHT);
    const uint64_t *flags = decoder_values(batch->decoder, EAR_COLUMN_FLAGS);
    const uint64_t *latencies = decoder_values(batch->decoder, EAR_COLUMN_LATENCY);
    const uint64_t *new_lines = decoder_values(batch->decoder, EAR_COLUMN_NEW_LINES);
    const uint64_t *level = decoder_values(batch->decoder, EAR_COLUMN_LEVEL);
    const uint64_t *tlb = decoder_values(batch->decoder, EAR_COLUMN_TLB);
    row_finder_sort(&pass->finder, batch);
    number_bursts(pass, batch);
    for (size_t index = 0; index < batch->count; index++) {
        size_t found = row_finder_row(&pass->finder, index), row = batch->rows[index];
        if (found >= pass->finder.row_count)
            continue;
        struct spread *spread = &pass->spreads[found];
        uint64_t burst = pass->burst + pass->bursts[row] + 1;
        if (spread->burst != burst) {
            close_burst(spread);
            spread->burst = burst;
            spread->bursts++;
        }
        /* An access that was sure to be sampled adds no doubt to a count; its latency still varies.
         */
        double weight = (double)(int64_t)weights[row];
        double doubtful = weight > 1 ? sqrt(weight * (weight - 1)) : 0;
        double timed = flags[row] & EAR_SAMPLE_UNTIMED ? 0 : weight;
        double *sums = spread->in_burst;
        spread->samples++;
        sums[PART_ACCESSES] += doubtful;
        sums[flags[row] & EAR_SAMPLE_STORE ? PART_STORES : PART_LOADS] += doubtful;
        sums[PART_NEW_LINES] += doubtful * (double)(int64_t)new_lines[row];
#define ADD_MISS(column, member, source, values, least)                                            \
    sums[PART_##column] += doubtful * ((values)[row] >= (least));
        EAR_SAMPLED_MISSES(ADD_MISS)
        sums[PART_TIMED] += timed;
        sums[PART_LATENCY] += timed * (double)(int64_t)latencies[row];
    }
    pass->burst += EAR_MAX_ROWS + 1;
    return true;
}

/* Student's t, by the first term of its expansion. */
static double quantile(uint64_t bursts)
{
    const double z = NORMAL_QUANTILE;
    return z + (z * z * z + z) / (4 * (double)(bursts - 1));
}

static double margin_of_mean(const struct spread *spread, const struct totals *totals, double scale)
{
    if (spread->bursts < FEWEST_BURSTS_FOR_A_MEAN)
        return NAN;
    double mean = totals->latency_sum / totals->timed_accesses;
    double residuals = spread->squares[PART_LATENCY] - 2 * mean * spread->timed_times_latency +
                       mean * mean * spread->squares[PART_TIMED];
    scale *= (double)spread->bursts / (double)(spread->bursts - 1);
    return quantile(spread->bursts) * sqrt(scale * MAX(residuals, 0)) / totals->timed_accesses;
}

static void fill_margins(double *margins, const struct result *result, const struct totals *totals,
                         const struct spread *spread)
{
    double scale = (double)totals->samples / (double)spread->samples;
#define MARGIN(measure) margins[MEASURE_##measure - FIRST_MEASURE]
#define OF_SUM(part) (NORMAL_QUANTILE * sqrt(scale * spread->squares[part]))
    for (size_t index = 0; index < MEASURES; index++)
        margins[index] = NAN;
    MARGIN(ACCESSES) = OF_SUM(PART_ACCESSES);
    MARGIN(LOADS) = OF_SUM(PART_LOADS);
    MARGIN(STORES) = OF_SUM(PART_STORES);
    MARGIN(LATENCY_SUM) = OF_SUM(PART_LATENCY);
    MARGIN(LATENCY) = margin_of_mean(spread, totals, scale);
    /* Where only misses were sampled, the samples need not say that they missed. */
#define SET_MISS(column, ...)                                                                      \
    MARGIN(column) =                                                                               \
        OF_SUM(TOTAL(totals, column) == totals->accesses ? PART_ACCESSES : PART_##column);
    EAR_SAMPLED_MISSES(SET_MISS)
    MARGIN(TRAFFIC) =
        (double)result->line_size *
        (totals->missing & COLUMN(NEW_LINES) ? MARGIN(L1_MISSES) : OF_SUM(PART_NEW_LINES));
}

void result_find_margins(struct result *result, struct trace *trace,
                         const struct selection *selection)
{
    if (result->counted || result->margins)
        return;
    struct pass *pass = xcalloc(1, sizeof *pass);
    pass->spreads = xcalloc(result->rows.count, sizeof *pass->spreads);
    row_finder_init(&pass->finder, result);
    scan(trace, selection,
         &(struct scanner){.columns =
                               pass->finder.grouper->columns | WEIGHED_COLUMNS | COLUMN(THREAD),
                           .take_samples = take_samples,
                           .context = pass,
                           .thinning = result->totals.samples / ENOUGH_SAMPLES});

    result->margins = xcalloc(result->rows.count, MEASURES * sizeof *result->margins);
    for (size_t index = 0; index < result->rows.count; index++) {
        struct row *row = &result->rows.items[index];
        double *margins = result->margins + index * MEASURES;
        close_burst(&pass->spreads[index]);
        fill_margins(margins, result, &row->totals, &pass->spreads[index]);
        row->margins = margins;
    }
    row_finder_free(&pass->finder);
    free(pass->spreads);
    free(pass);
}

double row_margin(const struct row *row, enum column measure)
{
    return row->margins ? row->margins[measure - FIRST_MEASURE] : NAN;
}
