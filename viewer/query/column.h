/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The columns of a result, and the values of those that describe a place. */
#ifndef EARVIEW_QUERY_COLUMN_H
#define EARVIEW_QUERY_COLUMN_H

#include "viewer/query/value.h"
#include "viewer/trace/catalog.h"

enum column {
    /* Keys, by which samples can be grouped; in the order in which earview-tui offers them. */
    KEY_OBJECT,
    KEY_LINE,
    KEY_INSTRUCTION,
    KEY_FUNCTION,
    KEY_THREAD,
    KEY_CORE,
    KEY_REGION,
    KEY_FIELD,
    KEY_MEMORY,
    KEY_MODULE,
    KEY_RANK,
    KEY_NODE,
    KEY_LEVEL,
    KEY_TLB,
    /* Those that need bins. */
    KEY_ADDRESS,
    KEY_TIME,
    KEY_BUCKET,
    /* Details, which come with a key. */
    DETAIL_ORIGIN,
    DETAIL_SIZE,
    DETAIL_EXPRESSION,
    DETAIL_BIN_SIZE,
    DETAIL_INTERVAL,
    DETAIL_BUCKET_END,
    /* Measures. Which of them a result knows depends on the engine and the keys. */
    MEASURE_SAMPLES,
    MEASURE_ACCESSES,
    MEASURE_LOADS,
    MEASURE_STORES,
    MEASURE_LATENCY,
    MEASURE_LATENCY_SHARE,
    MEASURE_TRAFFIC,
    MEASURE_LATENCY_SUM,
    MEASURE_L1_MISSES, /* from here to MEASURE_LLC_STREAMED, in the order of the trace's columns */
    MEASURE_L2_MISSES,
    MEASURE_LLC_MISSES,
    MEASURE_TLB_MISSES,
    MEASURE_PAGE_WALKS,
    MEASURE_L1_STREAMED,
    MEASURE_L2_STREAMED,
    MEASURE_LLC_STREAMED,
    MEASURE_TLB_FILLS,       /* first-level misses that the second level served */
    MEASURE_WEIGHTED_MISSES, /* over the three levels; a streamed one counts less */
    MEASURE_LINE_USE,
    MEASURE_CONFLICTS,
    MEASURE_LINE_CONFLICTS,
    MEASURE_SHARE, /* of the result's `ranking` */
    MEASURE_CUMULATIVE_SHARE,
    MEASURE_ACCESSES_MARGIN,
    MEASURE_LATENCY_MARGIN,
    COLUMN_COUNT
};
#define FIRST_BINNED_KEY KEY_ADDRESS
#define KEY_COUNT DETAIL_ORIGIN
#define FIRST_MEASURE MEASURE_SAMPLES

struct column_definition {
    const char *name;
    enum ear_column_id source; /* of a key: the column of the samples that decides it */
    bool is_text;
    const char *evidence; /* of a measure that comes from samples; see result_evidence() */
};
extern const struct column_definition column_definitions[COLUMN_COUNT];

/* COLUMN_COUNT if there is none of that name. */
enum column column_named(const char *name);

static inline bool column_is_numeric(enum column column)
{
    return !column_definitions[column].is_text;
}

/* Where accesses happened: in the code, in the data and on the machine. No pointer is NULL. */
struct place {
    const struct site *site;
    const struct object *object;
    const struct region *region;
    uint64_t thread, core, node, process, rank;
    uint64_t level, tlb;             /* ear_level, ear_tlb */
    uint64_t address, time, latency; /* in a result, where the row's bin or bucket starts */
};

struct place place_unknown(const struct catalog *catalog);

/* Fills in the part of a place that a column of the samples decides. */
void place_set(struct place *place, const struct catalog *catalog, enum ear_column_id source,
               uint64_t value);

/* Fills in all that the loaded columns of a row decide, but for the latency. */
struct place place_of_row(const struct catalog *catalog, const struct decoder *decoder,
                          uint32_t row);

struct value place_value(const struct place *place, enum column column);

/* Equal for two places of a trace just when grouping by `key` puts them in one row. */
uint64_t place_identity(const struct place *place, enum column key);

#endif
