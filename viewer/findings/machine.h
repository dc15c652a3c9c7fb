/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The machine of a run, and the nominal costs by which time lost is estimated. */
#ifndef EARVIEW_FINDINGS_MACHINE_H
#define EARVIEW_FINDINGS_MACHINE_H

#include "runtime/geometry.h"
#include "viewer/trace/trace.h"

/* Sharing is judged in lines of this size, with a bit for each byte. */
#define LINE 64u

enum tier { TIER_L1, TIER_L2, TIER_L3, TIER_MEMORY, TIERS };

/* Nanoseconds on a common server: for a read that nothing overlaps, and for each line of many. */
extern const double tier_latency[TIERS], tier_line_time[TIERS];
#define SLOW_NS 6.0 /* slower than L2 */
#define PAGE_WALK_NS 25.0
#define PAGE_FAULT_NS 1000.0  /* with clearing the page, and giving it back */
#define LINE_TRANSFER_NS 30.0 /* between two cores */
#define ACCESS_NS 0.3         /* a hit, and the work that goes with it */

extern const char *const tier_names[TIERS];

struct machine {
    struct ear_geometry geometry; /* what the trace does not tell is that of a common server */
    bool knows_tlb;               /* else it has the largest that is common */
    double latency_ns;            /* in one unit of the samples' latency */
};

struct machine machine_of(const struct trace *trace);

static inline double cache_size(const struct machine *machine, enum tier tier)
{
    return (double)machine->geometry.stores[EAR_L1 + tier].size;
}

/* Of a cache's sets, a walk with this stride reaches one in so many. */
uint64_t stride_crowding(const struct machine *machine, uint64_t stride);

/* The nearest tier that holds so many bytes. */
enum tier tier_holding(const struct machine *machine, double bytes);

/* The nanoseconds that a byte from memory takes one core, while `cores` of them stream. */
double memory_byte_time(size_t cores);

/* Which of the groups of cores that an INFO key lists, as in "0-3,8;4-7", has `core`. NOT_KNOWN if
   none does. */
uint64_t group_of_core(const struct trace *trace, const char *key, uint64_t core);

#endif
