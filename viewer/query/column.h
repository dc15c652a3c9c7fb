/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The columns of a result, and the values of those that describe a place. */
#ifndef EARVIEW_QUERY_COLUMN_H
#define EARVIEW_QUERY_COLUMN_H

#include "viewer/query/value.h"
#include "viewer/trace/catalog.h"

enum column {
    /* Keys, by which samples can be grouped. */
    KEY_OBJECT,
    KEY_FIELD,
    KEY_MEMORY,
    KEY_FUNCTION,
    KEY_LINE,
    KEY_INSTRUCTION,
    KEY_MODULE,
    KEY_REGION,
    KEY_THREAD,
    KEY_CORE,
    KEY_ADDRESS,
    /* Details, which come with a key. */
    DETAIL_ORIGIN,
    DETAIL_SIZE,
    DETAIL_EXPRESSION,
    DETAIL_BIN_SIZE,
    /* Measures, which every result has. */
    MEASURE_SAMPLES,
    MEASURE_ACCESSES,
    MEASURE_LOADS,
    MEASURE_STORES,
    MEASURE_LATENCY,
    MEASURE_LATENCY_SHARE,
    MEASURE_TRAFFIC,
    COLUMN_COUNT
};
#define KEY_COUNT DETAIL_ORIGIN
#define FIRST_MEASURE MEASURE_SAMPLES

struct column_definition {
    const char *name;
    enum ear_column_id source; /* of a key: the column of the samples that decides it */
    const char *evidence;      /* of a measure: "measured" or "estimated" */
};
extern const struct column_definition column_definitions[COLUMN_COUNT];

/* COLUMN_COUNT if there is none of that name. */
enum column column_named(const char *name);

bool column_is_numeric(enum column column);

/* Where accesses happened: in the code, in the data and on the machine. No pointer is NULL. */
struct place {
    const struct site *site;
    const struct object *object;
    const struct region *region;
    uint64_t thread, core, address;
};

struct place place_unknown(const struct catalog *catalog);

/* Fills in the part of a place that a column of the samples decides. */
void place_set(struct place *place, const struct catalog *catalog, enum ear_column_id source,
               uint64_t value);

struct value place_value(const struct place *place, enum column column);

/* Equal for two places of a trace just when grouping by `key` puts them in one row. */
uint64_t place_identity(const struct place *place, enum column key);

#endif
