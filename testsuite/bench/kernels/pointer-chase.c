/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Dependent loads through 4 MiB. */
#include "../cycle.h"

enum { LINKS = 1 << 16, WALKS = 16, STEPS = REPEATS(3000000) };

int main(void)
{
    struct link *links = make_cycle(LINKS);
    long ends = 0;
#pragma omp parallel for reduction(+ : ends)
    for (int walk = 0; walk < WALKS; walk++)
        ends += follow(&links[walk], STEPS) - links;
    print_result((double)ends);
    free(links);
}
