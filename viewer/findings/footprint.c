/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/findings/footprint.h"

/* A gap this many times the usual one is taken for memory that is not touched. */
#define HOLE 12
/* So many granules must have been drawn twice before that tells how many were never drawn. */
#define ENOUGH_REPEATS 8

static int ascending(const void *left, const void *right)
{
    return COMPARE(*(const uint64_t *)left, *(const uint64_t *)right);
}

void numbers_sort(number_list *numbers)
{
    LIST_SORT(*numbers, ascending);
}

uint64_t numbers_quantile(const number_list *numbers, double share)
{
    return numbers->count ? numbers->items[(size_t)(share * (double)(numbers->count - 1))] : 0;
}

/* The lesser of two estimates: the span less its holes, and Chao's, which goes by how many granules
   were drawn once and twice, and holds however thinly they are spread. */
double footprint_of(const number_list *addresses, uint64_t granule)
{
    number_list gaps = {0};
    double once = 0, twice = 0, drawn = 0;
    for (size_t first = 0, end = 0; first < addresses->count; first = end, drawn++) {
        uint64_t here = addresses->items[first] / granule;
        while (end < addresses->count && addresses->items[end] / granule == here)
            end++;
        once += end - first == 1;
        twice += end - first == 2;
        if (end < addresses->count)
            LIST_ADD(gaps, addresses->items[end] / granule - here);
    }
    numbers_sort(&gaps);
    double widest = HOLE * (double)numbers_quantile(&gaps, 0.75), span = drawn > 0;
    for (size_t index = 0; index < gaps.count; index++)
        span += MIN((double)gaps.items[index], widest);
    free(gaps.items);

    double counted = drawn + once * (once - 1) / (2 * (twice + 1));
    return (double)granule * (drawn - once >= ENOUGH_REPEATS ? MIN(span, counted) : span);
}
