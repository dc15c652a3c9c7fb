/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Accesses whose place and text the trace must give. */
#include <string.h>

#include "../bench/bench.h"

struct particle {
    double x, vx;
    struct particle *next;
};

typedef struct {
    int counts[4];
} histogram;

double vector[8], grid[8][8], total;
static int columns[8];
static struct particle particles[8], head;
static histogram bins;
static short inlined_data[8];
static char bytes[256];

static OPAQUE double indirect(const double *x, const int *col, int n)
{
    double sum = 0;
    for (int j = 0; j < n; j++)
        sum += x[col[j]];
    return sum;
}

static OPAQUE void member(struct particle *p, int n)
{
#pragma omp parallel for num_threads(2)
    for (int i = 0; i < n; i++)
        p[i].vx = i;
}

static OPAQUE void others(struct particle *node, histogram *h, int i, int j)
{
    node->next = NULL;
    h->counts[i] = 1;
    grid[i][j + 1] = 2;
    total = 3;
}

static OPAQUE void clear(char *buffer, size_t size)
{
    memset(buffer, 0, size);
}

static inline __attribute__((always_inline)) void innermost(short *slot)
{
    *slot = 4;
}

static inline __attribute__((always_inline)) void middle(short *slots)
{
    innermost(slots + 1);
}

static OPAQUE void outermost(short *slots)
{
    middle(slots);
}

int main(void)
{
#pragma ear begin
    indirect(vector, columns, 8);
    member(particles, 8);
    others(&head, &bins, 1, 2);
    clear(bytes, sizeof bytes);
    outermost(inlined_data);
#pragma ear end
}
