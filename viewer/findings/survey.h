/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the detectors go by: one process's accesses, as streams with totals and some samples. */
#ifndef EARVIEW_FINDINGS_SURVEY_H
#define EARVIEW_FINDINGS_SURVEY_H

#include "viewer/findings/machine.h"
#include "viewer/findings/pattern.h"
#include "viewer/findings/source.h"
#include "viewer/query/query.h"
#include "viewer/support/numbering.h"

/* A sample. */
struct visit {
    uint64_t address, time, epoch;
    const struct site *site;
    float weight;
    uint32_t stream, thread;
    uint32_t burst; /* numbered across all threads */
    uint16_t core, size;
    uint16_t node;    /* of the page; UNKNOWN_NODE */
    uint8_t line_use; /* bytes of its line that its burst touches */
    bool is_store : 1;
    bool is_new : 1;     /* the first in its burst to touch the line */
    bool is_crowded : 1; /* its burst has more lines in its L1 set than that has ways */
    bool missed : 1;     /* L1 */
    bool walked : 1;     /* the hardware saw it miss every TLB */
    bool on_small_page : 1, on_huge_page : 1;
};
#define UNKNOWN_NODE UINT16_MAX

/* One thread's accesses. */
struct part {
    uint32_t thread;
    double accesses;
};

/* The regions of one name. Times are in nanoseconds, estimated, and leave out waiting. */
struct phase {
    const struct region *region;
    size_t index; /* among the survey's */
    double accesses;
    double work;      /* summed over its threads */
    double longest;   /* of any one thread */
    double waits;     /* the sum of its streams' stream_wait(), before that is held to `work` */
    double transfers; /* of a modelled run: the part of `work` in which lines change cores */
    size_t cores;
    double last_level_size; /* of all the caches that those cores use */
};

/* One source expression's loads, or its stores, of one object in one phase. */
struct stream {
    struct place place;
    struct phase *phase;
    struct totals totals;
    LIST(struct part) parts;
    struct visit **visits; /* by thread, then in order of time */
    size_t visit_count;
    struct source_loops loops;
    struct pattern pattern;
    const char *expression;
    uint64_t flags;      /* of any of its sites */
    double overlap;      /* how many of its accesses the processor can wait for at once */
    bool is_chased;      /* its loop finds each element through the one before */
    bool is_wanted;      /* the filters keep some of it */
    bool has_finding;    /* so far */
    bool is_interleaved; /* threads take its elements in turn */
};

struct survey {
    struct trace *trace;
    const struct selection *scope;
    uint64_t process;
    struct machine machine;
    const char *other_event;     /* not accesses, so its samples were left out; or NULL */
    bool is_narrowed;            /* to some times or regions */
    bool is_slow_only;           /* faster accesses were not recorded */
    bool has_bursts;             /* consecutive accesses were sampled together */
    bool has_holes;              /* some of the run is missing, and not evenly */
    bool is_modelled;            /* it has counts of misses in place of times */
    LIST(struct stream) streams; /* those of an object are together */
    LIST(struct phase *) phases;
    LIST(struct visit) visits; /* by thread, then in order of time */
    double scale;              /* the samples that each visit stands for */
    double wall;               /* the sum of the phases' longest */

    struct numbering stream_keys;
    struct visit **visit_index;
};

/* Of the samples in `scope`, which is within one process. `wanted` marks the streams. */
void survey_take(struct survey *survey, struct trace *trace, const struct selection *scope,
                 const struct selection *wanted);
void survey_free(struct survey *survey);

/* NULL if there is none. */
struct stream *survey_stream(struct survey *survey, const struct place *place);

#define FOR_EACH_STREAM(each, survey)                                                              \
    for (struct stream * (each) = (survey)->streams.items;                                         \
         (each) && (each) < (survey)->streams.items + (survey)->streams.count; (each)++)

/* A run of the survey's streams. */
struct streams {
    struct stream *first, *end;
};
struct streams streams_of_object(const struct survey *survey, const struct stream *member);

#define FOR_EACH_OBJECT(run, survey)                                                               \
    for (struct streams(run) = streams_of_object(survey, (survey)->streams.items);                 \
         (run).first < (run).end; (run) = streams_of_object(survey, (run).end))

#define FOR_EACH_IN(each, run)                                                                     \
    for (struct stream * (each) = (run).first; (each) < (run).end; (each)++)

static inline uint64_t visit_bytes(const struct visit *visit)
{
    uint64_t bytes = visit->size >= LINE ? UINT64_MAX : ((uint64_t)1 << visit->size) - 1;
    return bytes << visit->address % LINE;
}

static inline bool stream_has_flag(const struct stream *stream, enum ear_site_flag flag)
{
    return stream->flags & flag;
}

#endif
