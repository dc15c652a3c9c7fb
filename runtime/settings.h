/* SPDX-License-Identifier: MIT */
/* What the EAR_* variables ask for. */
#ifndef EAR_SETTINGS_H
#define EAR_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

enum ear_event {
    EAR_EVENT_DATA,
    EAR_EVENT_LOADS,
    EAR_EVENT_STORES,
    EAR_EVENT_DTLB,
    EAR_EVENT_ICACHE,
    EAR_EVENT_ITLB,
    EAR_EVENT_FAULTS,
    EAR_EVENT_NAMED, /* by libpfm4, as EAR_EVENT has it */
    EAR_EVENT_COUNT
};

#define EAR_EVENT_NAMES "data", "loads", "stores", "dtlb", "icache", "itlb", "faults"

enum ear_region_choice {
    EAR_REGIONS_AUTO,
    EAR_REGIONS_MARKED,
    EAR_REGIONS_PARALLEL,
    EAR_REGIONS_ALL,
    EAR_REGIONS_NAMED
};

#define EAR_UNSET (-1)

/* Which accesses become samples. In a variable or a clause, a member may be EAR_UNSET. */
struct ear_selection {
    int32_t event; /* ear_event */
    int32_t min_latency;
    int32_t period; /* 0: adaptive */
};

static inline bool ear_is_same_selection(const struct ear_selection *a,
                                         const struct ear_selection *b)
{
    return a->event == b->event && a->min_latency == b->min_latency && a->period == b->period;
}

struct ear_settings {
    bool is_off;
    const struct ear_engine *engine; /* null: auto */
    const char *cache;               /* EAR_CACHE; null: this machine */
    const char *counters;            /* null: the default set */
    bool skips_energy;
    bool binds_threads; /* by the OpenMP library's variables */
    const char *output; /* null: the default */
    const char *stage;  /* null: the trace is written in its place */
    uint64_t max_size;
    enum ear_region_choice regions;
    const char *region_names; /* with commas between them */
    struct ear_selection selection;
    int32_t period_variation;
};

extern struct ear_settings ear_settings;
extern const char *ear_event_names[EAR_EVENT_COUNT];
extern const char *const ear_region_choice_names[EAR_REGIONS_NAMED];

/* Returns false, having said why, if a value is bad. */
bool ear_read_settings(void);

static inline bool ear_event_takes(int32_t event, bool is_store)
{
    return event != (is_store ? EAR_EVENT_LOADS : EAR_EVENT_STORES);
}

/* EAR_UNSET for a name that is not one of our own events'. */
int32_t ear_event_named(const char *name);

#endif
