/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/findings/machine.h"

#include <math.h>
#include <string.h>

#include "viewer/support/text.h"

#define NOMINAL_HZ 3e9
#define FEWEST_STLB_ENTRIES 512
#define LARGE_STLB_ENTRIES 4096

const double tier_latency[TIERS] = {1.5, 4, 15, 90}, tier_line_time[TIERS] = {0, 0.7, 2, 6};
const char *const tier_names[TIERS] = {"L1", "L2", "L3", "memory"};

struct machine machine_of(const struct trace *trace)
{
    struct machine machine = {0};
    const char *text = catalog_setting(&trace->catalog, "cache");
    if (text && ear_parse_geometry(text, &machine.geometry))
        machine.geometry = (struct ear_geometry){0};
    machine.geometry.line = machine.geometry.line ? machine.geometry.line : LINE;
    machine.geometry.page = machine.geometry.page ? machine.geometry.page : 4096;
    struct ear_shape *tlb = &machine.geometry.stores[EAR_STLB];
    /* Some hypervisors pass on a size without its unit. */
    machine.knows_tlb =
        tlb->size >= FEWEST_STLB_ENTRIES || (tlb->size && trace_is(trace, "engine", "exact"));
    if (!machine.knows_tlb)
        *tlb = (struct ear_shape){LARGE_STLB_ENTRIES, 1};
    ear_add_common_geometry(&machine.geometry);

    uint64_t hz = catalog_number(&trace->catalog, "timer_hz");
    machine.latency_ns = 1e9 / (hz == NOT_KNOWN || hz == 0 ? NOMINAL_HZ : (double)hz);
    return machine;
}

/* The caches go by physical addresses, in which only the offset in the page is the program's. */
uint64_t stride_crowding(const struct machine *machine, uint64_t stride)
{
    uint64_t alignment = MIN(stride & -stride, machine->geometry.page);
    return MAX(alignment / LINE, 1);
}

enum tier tier_holding(const struct machine *machine, double bytes)
{
    enum tier tier = TIER_L1;
    while (tier < TIER_MEMORY && bytes > cache_size(machine, tier))
        tier++;
    return tier;
}

/* 12 GB/s each for up to four cores, falling to 3 GB/s each for 64. */
double memory_byte_time(size_t cores)
{
    return sqrt((double)MAX(cores, 4)) / 24;
}

uint64_t group_of_core(const struct trace *trace, const char *key, uint64_t core)
{
    const char *text = catalog_setting(&trace->catalog, key);
    for (uint64_t group = 0; text && *text; text++) {
        char *end = NULL;
        uint64_t first = strtoull(text, &end, 10);
        uint64_t last = *end == '-' ? strtoull(end + 1, &end, 10) : first;
        if (end > text && first <= core && core <= last)
            return group;
        text = strpbrk(end, ",;");
        if (!text)
            break;
        group += *text == ';';
    }
    return NOT_KNOWN;
}
