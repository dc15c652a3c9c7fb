/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Builds, walks and frees small trees: most of the time goes to malloc and free. */
#include "tree.h"

enum { DEPTH = 10, TREES = REPEATS(40000) };

int main(void)
{
    long total = 0;
#pragma omp parallel for reduction(+ : total)
    for (long tree = 0; tree < TREES; tree++) {
        struct node *root = build_tree(DEPTH, tree);
        total += sum_tree(root, 0xff);
        free_tree(root);
    }
    print_result((double)total);
}
