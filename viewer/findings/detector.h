/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The detectors, and what they share: how costs become findings, and how those are worded. */
#ifndef EARVIEW_FINDINGS_DETECTOR_H
#define EARVIEW_FINDINGS_DETECTOR_H

#include "viewer/findings/cost.h"
#include "viewer/findings/findings.h"
#include "viewer/query/readable.h"

/* Less than this share of the wall time is not worth a finding. */
#define MATERIAL_SHARE 0.05

static inline bool is_material(const struct survey *survey, const struct phase *phase)
{
    return wall_share(survey, phase, phase->work) >= MATERIAL_SHARE;
}

/* They run in this order: each leaves alone what an earlier one has explained. */
#define DETECTORS(X)                                                                               \
    X(detect_sharing)                                                                              \
    X(detect_page_faults)                                                                          \
    X(detect_scattered)                                                                            \
    X(detect_strided)                                                                              \
    X(detect_set_conflicts)                                                                        \
    X(detect_tlb_misses)                                                                           \
    X(detect_unused_fields) X(detect_bandwidth) X(detect_first_touch) X(detect_imbalance)

#define DECLARE_DETECTOR(name) void name(struct findings *findings, struct survey *survey);
DETECTORS(DECLARE_DETECTOR)

/* The part of a stream's cost that huge pages would save. */
double tlb_cost(const struct survey *survey, const struct stream *stream);

/* The part that padding its rows would save, and the advice to do so, which the caller frees. */
double stride_conflict_cost(const struct survey *survey, const struct stream *stream);
char *advise_on_padding(const struct stream *stream);

/* Streams with one fault between them. Start with zeros. */
struct suspects {
    struct stream *leader; /* the costliest */
    double leader_share, share;
    range_list threads;
    bool is_wanted;
    bool is_certain; /* worth a finding whatever it costs */
};

void suspects_add(struct suspects *suspects, const struct survey *survey, struct stream *stream,
                  double cost);

/* Empties the suspects. Returns their finding for the caller to word, which lasts until the next;
   or NULL if they are not wanted, or cost too little. */
struct finding *suspects_report(struct suspects *suspects, struct findings *findings,
                                const struct survey *survey, const char *kind, bool is_remark);

/* A fault that each stream has or has not. The streams of an object in one loop make one finding.
 */
struct stream_fault {
    const char *kind;
    /* 0 if the stream does not have it. */
    double (*cost)(const struct survey *survey, const struct stream *stream);
    void (*describe)(struct finding *finding, const struct survey *survey,
                     const struct stream *stream);
};
void find_stream_fault(struct findings *findings, struct survey *survey,
                       const struct stream_fault *fault);

/* Takes over `question`, and drops it if it has been asked. */
void add_question(struct findings *findings, char *question);

static inline const char *kind_of_access(const struct stream *stream)
{
    return stream_has_flag(stream, EAR_SITE_STORE) ? "writes" : "reads";
}

/* The object's name, or the expression where that says more. Never NULL. */
const char *data_name(const struct stream *stream);

/* The first few names of their data, and how many more there are. The caller frees it. */
typedef LIST(struct stream *) stream_list;
char *list_data(const stream_list *streams);

/* Never NULL either. */
const char *location_of(const struct stream *stream);

/* A sentence on its latency, or on its traffic if the latency is too short to be the loss; "" if
   it is not known. The caller frees it. */
char *describe_latency(struct finding *finding, const struct survey *survey,
                       const struct stream *stream);

#define BYTES_TEXT(bytes) READABLE(real_value(VALUE_TRAFFIC, bytes))
#define SIZE_TEXT(bytes) READABLE_INTEGER(VALUE_SIZE, bytes)
#define ESTIMATE_TEXT(count) READABLE(real_value(VALUE_ESTIMATE, count))

#endif
