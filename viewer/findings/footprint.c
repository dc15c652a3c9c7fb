/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/findings/footprint.h"

#include "viewer/findings/survey.h"
#include "viewer/support/order.h"

/* A gap this many times the usual one is taken for memory that is not touched. */
#define HOLE 12
/* This share of the granules must have been drawn again before that tells how many never were. */
#define ENOUGH_REPEATS 0.25
/* A loop's first iterations are sampled so densely that their bursts are not independent. */
#define LIGHTEST 0.1

void numbers_sort(number_list *numbers)
{
    LIST_SORT_BY(*numbers, .width = 1, .find_keys = find_own_key);
}

uint64_t numbers_quantile(const number_list *numbers, double share)
{
    return numbers->count ? numbers->items[(size_t)(share * (double)(numbers->count - 1))] : 0;
}

/* Each granule once for each burst that touches it. Returns the number of those bursts. */
static size_t draw_granules(number_list *granules, struct visit *const *visits, size_t count,
                            uint64_t granule)
{
    double weight = 0;
    for (size_t index = 0; index < count; index++)
        weight += visits[index]->weight / (double)count;
    size_t bursts = 0;
    for (size_t index = 0, start = 0, burst = 0; index < count; index++) {
        if (visits[index]->weight < LIGHTEST * weight)
            continue;
        if (bursts == 0 || visits[index]->burst != burst) {
            bursts++;
            burst = visits[index]->burst;
            start = granules->count;
        }
        uint64_t here = visits[index]->address / granule;
        size_t same = start;
        while (same < granules->count && granules->items[same] != here)
            same++;
        if (same == granules->count)
            LIST_ADD(*granules, here);
    }
    numbers_sort(granules);
    return bursts;
}

/* The lesser of two estimates: the span less its holes, and Chao's, which goes by how many granules
   were drawn once and twice, and holds however thinly they are spread. */
double footprint_of(struct visit *const *visits, size_t count, uint64_t granule)
{
    number_list granules = {0}, gaps = {0};
    size_t bursts = draw_granules(&granules, visits, count, granule);
    double once = 0, twice = 0, drawn = 0;
    for (size_t first = 0, end = 0; first < granules.count; first = end) {
        drawn++;
        while (end < granules.count && granules.items[end] == granules.items[first])
            end++;
        once += end - first == 1;
        twice += end - first == 2;
        if (end < granules.count)
            LIST_ADD(gaps, granules.items[end] - granules.items[first]);
    }
    numbers_sort(&gaps);
    /* The usual gap is one between bursts, not within one. */
    double within = 1 - MIN((double)bursts / MAX(drawn, 1), 1);
    double widest = HOLE * (double)numbers_quantile(&gaps, 0.75 + 0.25 * within), span = drawn > 0;
    for (size_t index = 0; index < gaps.count; index++)
        span += MIN((double)gaps.items[index], widest);
    free(granules.items);
    free(gaps.items);

    double counted = drawn + once * (once - 1) / (2 * (twice + 1));
    return (double)granule * (drawn - once >= ENOUGH_REPEATS * drawn ? MIN(span, counted) : span);
}
