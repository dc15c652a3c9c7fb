/* SPDX-License-Identifier: MIT */
/* Samples a plan's sources on one thread, into one ring, and weighs the samples. After it is
   opened, any one thread at a time may use it. */
#ifndef EAR_PMU_SAMPLER_H
#define EAR_PMU_SAMPLER_H

#include "runtime/pmu/group.h"
#include "runtime/pmu/ring.h"
#include "runtime/pmu/spe.h"

struct pmu_request {
    uint32_t period; /* 0: adaptive */
    uint32_t variation, min_latency;
    size_t ring_size;
};

/* One source, as it runs. */
struct pmu_stream {
    const struct pmu_source *source;
    struct pmu_group group;
    struct pmu_reading reading, tuned; /* the latest, and that when the period was last set */
    uint64_t period, samples, tuned_samples;
    uint64_t counts[PMU_KEPT_COUNTS]; /* at the last sample */
    bool has_gap;                     /* samples were lost since then */
    uint64_t lost, unweighed;         /* samples; the second are those that none stands for yet */
    uint64_t announced;               /* by LOST records */
    uint64_t foreign_lost;            /* of them, while nothing was being recorded */
    uint64_t foreign_events;          /* the weights of samples that were not the reader's */
    int64_t until_sample;             /* events, if thinned */
};

struct pmu_sampler {
    const struct pmu_plan *plan;
    struct pmu_request request;
    struct pmu_stream streams[PMU_MAX_SOURCES];
    struct pmu_ring ring;
    struct spe_decoder decoder;
    uint64_t random, throttled, dropped_by_hardware;
};

/* Opens it for the calling thread, switched off. If only the ring cannot be had, returns false but
   leaves `plan` set: it then counts every sample as lost. */
bool pmu_sampler_open(struct pmu_sampler *sampler, const struct pmu_plan *plan,
                      struct pmu_request request, struct pmu_obstacle *obstacle);
void pmu_sampler_close(struct pmu_sampler *sampler);

/* Returns false if the program has closed its descriptors. */
bool pmu_sampler_switch(struct pmu_sampler *sampler, bool is_on);

struct pmu_reader {
    /* Whether the sample is of what is being recorded. If not, its events are not counted. Null
       if nothing is: then losses are not counted either. */
    bool (*claims)(struct pmu_reader *reader, const struct pmu_sample *sample);
    /* The sample's period is now the events that it stands for. */
    void (*take)(struct pmu_reader *reader, const struct pmu_sample *sample);
    uint64_t room; /* for this many more */
};

/* Reads `bytes` of what pmu_ring_waiting found. Returns false if the reader ran out of room. */
bool pmu_sampler_drain(struct pmu_sampler *sampler, uint64_t bytes, struct pmu_reader *reader);

/* Holds an adaptive period to its rate, or draws a varying one again. Call it now and then. */
void pmu_sampler_tune(struct pmu_sampler *sampler);

struct pmu_counts {
    uint64_t events, loads, stores; /* counted exactly, less those that were not claimed */
    uint64_t lost, throttled;
    uint64_t unscheduled_ns; /* while other events had the counters */
};

/* Asks the kernel, and adds what has been counted since the sampler was opened. */
void pmu_sampler_count(struct pmu_sampler *sampler, struct pmu_counts *counts);

#endif
