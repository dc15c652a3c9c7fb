/* SPDX-License-Identifier: MIT */
/* Only /proc/self/smaps tells an unprivileged process, and reading it walks the page tables. So it
   is read only when slow samples need it, and seldom. */
#include "runtime/page_sizes.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/run.h"
#include "runtime/text_file.h"

#define SLOW_NS 20
#define MOST_MAPPINGS 1024
#define SMALLEST_MAPPING (4u << 20)
/* A reading is renewed no sooner than this, nor than so many times what the last one took. */
#define SHORTEST_REST_MS 200
#define STALE_MS 2000
#define REST_RATIO 300
/* More memory than this on small pages would hold the recorder up. */
#define LARGEST_WALK_KIB (2u << 20)

struct mapping {
    uintptr_t start, end;
    uint64_t resident, huge; /* KiB */
};

static struct mapping mappings[MOST_MAPPINGS + 1];
static size_t mapping_count;
static uint64_t read_ticks, rest_ticks;

static uint64_t value_of(const char *line, const char *key)
{
    return strncmp(line, key, strlen(key)) == 0 ? strtoull(line + strlen(key), NULL, 10) : 0;
}

/* The lines of a small mapping go to the spare entry at the end. */
static void take_mapping_line(const char *line, void *context)
{
    struct mapping **current = context;
    char *rest = NULL;
    uintptr_t start = strtoull(line, &rest, 16);
    if (*rest == '-') {
        uintptr_t end = strtoull(rest + 1, NULL, 16);
        bool is_kept = end - start >= SMALLEST_MAPPING && mapping_count < MOST_MAPPINGS;
        *current = &mappings[is_kept ? mapping_count++ : MOST_MAPPINGS];
        **current = (struct mapping){.start = start, .end = end};
        return;
    }
    (*current)->resident += value_of(line, "Rss:");
    (*current)->huge += value_of(line, "AnonHugePages:") + value_of(line, "ShmemPmdMapped:") +
                        value_of(line, "FilePmdMapped:") + value_of(line, "Private_Hugetlb:") +
                        value_of(line, "Shared_Hugetlb:");
}

static void take_total_line(const char *line, void *context)
{
    struct mapping *all = context;
    all->resident += value_of(line, "VmRSS:");
    all->huge += value_of(line, "AnonHugePages:") + value_of(line, "ShmemHugePages:") +
                 value_of(line, "HugetlbPages:");
}

static void read_mappings(void)
{
    uint64_t start = ear_ticks();
    /* The process can have no more huge pages than the whole machine has. */
    struct mapping all = {.end = UINTPTR_MAX}, *current = &mappings[MOST_MAPPINGS];
    ear_read_lines("/proc/self/status", take_total_line, &all);
    ear_read_lines("/proc/meminfo", take_total_line, &all);
    mapping_count = 0;
    if (all.huge == 0 || (all.resident > LARGEST_WALK_KIB && all.huge < all.resident / 16))
        mappings[mapping_count++] = all;
    else if (all.resident < all.huge + LARGEST_WALK_KIB)
        ear_read_lines("/proc/self/smaps", take_mapping_line, &current);
    read_ticks = ear_ticks();
    rest_ticks = (read_ticks - start) * REST_RATIO;
}

static int compare_with_mapping(const void *key, const void *entry)
{
    uint64_t address = *(const uint64_t *)key;
    const struct mapping *mapping = entry;
    return address < mapping->start ? -1 : address >= mapping->end;
}

static const struct mapping *mapping_at(uint64_t address)
{
    const struct mapping *found =
        bsearch(&address, mappings, mapping_count, sizeof *mappings, compare_with_mapping);
    return found && found->resident + found->huge > 0 ? found : NULL;
}

static bool is_slow(const struct ear_sample *sample)
{
    return sample->tlb == EAR_TLB_WALK ||
           sample->latency > (int64_t)(ear_run.ticks_per_ms * SLOW_NS / 1000000);
}

void ear_flag_page_sizes(struct ear_sample *samples, size_t count)
{
    size_t slow = 0, unknown = 0;
    for (size_t index = 0; index < count; index++) {
        slow += is_slow(&samples[index]);
        unknown += is_slow(&samples[index]) && !mapping_at(samples[index].address);
    }
    if (slow <= count / 16)
        return;
    uint64_t age = ear_ticks() - read_ticks;
    uint64_t rest_ms = unknown > slow / 2 ? SHORTEST_REST_MS : STALE_MS;
    if (age > rest_ticks && age > rest_ms * ear_run.ticks_per_ms && ear_is_tracing())
        read_mappings();

    for (struct ear_sample *sample = samples; sample < samples + count; sample++) {
        const struct mapping *mapping = is_slow(sample) ? mapping_at(sample->address) : NULL;
        if (mapping)
            sample->flags |= mapping->huge > mapping->resident / 4 ? EAR_SAMPLE_HUGE_PAGE
                                                                   : EAR_SAMPLE_SMALL_PAGE;
    }
}
