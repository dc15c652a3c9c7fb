/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/findings/bursts.h"
#include "viewer/support/order.h"

/* Longer ones are cut. */
#define LONGEST_BURST 96

static void find_thread(const void *visit, uint64_t *keys, const void *context)
{
    (void)context;
    *keys = ((const struct visit *)visit)->thread;
}

static void study_burst(const struct machine *machine, struct visit *visits, size_t count)
{
    uint64_t lines[LONGEST_BURST], bytes[LONGEST_BURST];
    size_t line_of[LONGEST_BURST], line_count = 0;
    for (size_t index = 0; index < count; index++) {
        uint64_t line = visits[index].address / LINE;
        size_t found = 0;
        while (found < line_count && lines[found] != line)
            found++;
        visits[index].is_new = found == line_count;
        if (found == line_count) {
            lines[line_count] = line;
            bytes[line_count++] = 0;
        }
        bytes[found] |= visit_bytes(&visits[index]);
        line_of[index] = found;
    }

    uint64_t ways = machine->geometry.stores[EAR_L1].ways;
    uint64_t sets = MAX(machine->geometry.stores[EAR_L1].size / LINE / MAX(ways, 1), 1);
    for (size_t index = 0; index < line_count && line_count > ways; index++)
        lines[index] %= sets;
    for (size_t index = 0; index < count; index++) {
        size_t in_set = 0;
        for (size_t other = 0; other < line_count && line_count > ways; other++)
            in_set += lines[other] == lines[line_of[index]];
        visits[index].is_crowded = in_set > ways;
        /* An unaligned vector goes on in the next line. */
        unsigned used = (unsigned)__builtin_popcountll(bytes[line_of[index]]);
        visits[index].line_use = (uint8_t)MAX(used, MIN(visits[index].size, LINE));
    }
}

void study_bursts(struct survey *survey)
{
    LIST_SORT_BY(survey->visits, .width = 1, .find_keys = find_thread);
    struct visit *visits = survey->visits.items;
    size_t longest = survey->has_bursts ? LONGEST_BURST : 1;
    uint32_t number = 0;
    for (size_t first = 0, end = 0; first < survey->visits.count; first = end, number++) {
        do
            visits[end++].burst = number;
        while (end < survey->visits.count && end - first < longest && !visits[end].burst &&
               visits[end].thread == visits[first].thread);
        study_burst(&survey->machine, visits + first, end - first);
    }
}
