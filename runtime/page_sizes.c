/* SPDX-License-Identifier: MIT */
/* Only /proc/self/smaps tells an unprivileged process, and reading it walks the page tables. So it
   is read seldom, and only if the machine has huge pages in use. */
#include "runtime/page_sizes.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/clerk.h"
#include "runtime/run.h"
#include "runtime/text_file.h"

#define MOST_MAPPINGS 1024
#define SMALLEST_MAPPING (4u << 20)
/* A reading is renewed no sooner than this, nor than so many times what the last one took. */
#define SHORTEST_REST_MS 50
#define REST_RATIO 500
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

static bool read_mappings(void *unused)
{
    (void)unused;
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
    return true;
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

void ear_flag_page_sizes(struct ear_sample *samples, size_t count)
{
    /* By the end of the run, the memory may be gone. */
    if (!ear_is_tracing())
        return;
    uint64_t age = ear_ticks() - read_ticks;
    if (age > rest_ticks && age > SHORTEST_REST_MS * ear_run.ticks_per_ms)
        ear_clerk_run(read_mappings, NULL);

    const struct mapping *mapping = NULL;
    for (struct ear_sample *sample = samples; sample < samples + count; sample++) {
        if (!mapping || compare_with_mapping(&sample->address, mapping) != 0)
            mapping = mapping_at(sample->address);
        if (mapping)
            sample->flags |= mapping->huge > mapping->resident / 4 ? EAR_SAMPLE_HUGE_PAGE
                                                                   : EAR_SAMPLE_SMALL_PAGE;
    }
}
