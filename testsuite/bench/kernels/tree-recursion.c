/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A recursive walk that does a nanosecond or two of work in each call. */
#include "tree.h"

enum { DEPTH = 13, WALKS = REPEATS(80000) };

int main(void)
{
    struct node *root = build_tree(DEPTH, 1);
    long total = 0;
#pragma omp parallel for reduction(+ : total)
    for (long walk = 0; walk < WALKS; walk++)
        total += sum_tree(root, walk);
    print_result((double)total);
    free_tree(root);
}
