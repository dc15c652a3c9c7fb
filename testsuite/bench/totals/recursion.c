/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One deep recursion a task, and no loop below it: leaves read one array, inner calls another. */
#include "totals.h"

enum { LENGTH = 4096, DEPTH = 25, TASKS = 4 };

enum { LEAF_LINE = __LINE__ + 4, INNER_LINE = LEAF_LINE + 3 };
static OPAQUE double descend(const double *leaves, const double *inner, int depth, size_t path)
{
    if (depth == 0)
        return leaves[path % LENGTH];
    double left = descend(leaves, inner, depth - 1, 2 * path);
    double right = descend(leaves, inner, depth - 1, 2 * path + 1);
    return left * inner[path % LENGTH] + right * inner[path % LENGTH + 1];
}

int main(void)
{
    double *leaves = make_values(LENGTH);
    double *inner = make_values(LENGTH + 1);

#pragma ear begin
#pragma omp parallel for
    for (size_t task = 0; task < TASKS; task++)
        descend(leaves, inner, DEPTH, task);
#pragma ear end

    long leaf_calls = (long)TASKS << DEPTH;
    long inner_calls = leaf_calls - TASKS;
    expect_object("leaves", leaf_calls);
    expect_object("inner", 2 * inner_calls);
    expect_line(LEAF_LINE, leaf_calls);
    expect_line(INNER_LINE, 2 * inner_calls);
    free(leaves);
    free(inner);
}
