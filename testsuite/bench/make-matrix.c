/* SPDX-License-Identifier: GPL-3.0-or-later */
/* make-matrix SHAPE ENTRIES: prints a Matrix Market file with about that many entries. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROW_LENGTH = 5 };
static unsigned short seed[3] = {1, 2, 3};

/* Each gives the column of entry k > 0 of a row, in a matrix of side * side rows. */

static long grid(long row, int k, long side)
{
    long y = (row / side + (k == 1) + (k == 2) * (side - 1)) % side;
    long x = (row % side + (k == 3) + (k == 4) * (side - 1)) % side;
    return y * side + x;
}

static long scattered(long row, int k, long side)
{
    (void)row, (void)k;
    return nrand48(seed) % (side * side);
}

/* A grid in which one entry of each row goes to a few dense columns, and back as dense rows. */
static long hubs(long row, int k, long side)
{
    return k == 1 ? (long)pow((double)(side * side), pow(erand48(seed), 2)) - 1
                  : grid(row, k, side);
}

static const struct shape {
    const char *name;
    long (*column)(long row, int k, long side);
    int shuffled;
} SHAPES[] = {
    {"grid", grid, 0}, {"shuffled", grid, 1}, {"random", scattered, 0}, {"hubs", hubs, 1}};

static void print_matrix(const struct shape *shape, long side, long *name)
{
    long rows = side * side;
    for (long i = 0; i < rows; i++) {
        long other = shape->shuffled ? nrand48(seed) % (i + 1) : i;
        name[i] = name[other];
        name[other] = i + 1;
    }
    printf("%%%%MatrixMarket matrix coordinate real general\n%ld %ld %ld\n", rows, rows,
           rows * ROW_LENGTH);
    for (long row = 0; row < rows; row++)
        for (int k = 0; k < ROW_LENGTH; k++) {
            long from = name[row], to = name[k ? shape->column(row, k, side) : row];
            int flip = shape->column == hubs && k == 1 && row % 2;
            printf("%ld %ld 0.%ld\n", flip ? to : from, flip ? from : to, nrand48(seed));
        }
}

int main(int argc, char **argv)
{
    for (size_t i = 0; argc == 3 && i < sizeof SHAPES / sizeof *SHAPES; i++) {
        if (strcmp(argv[1], SHAPES[i].name) != 0)
            continue;
        long side = lround(ceil(sqrt(strtod(argv[2], NULL) / ROW_LENGTH)));
        long *name = calloc((size_t)(side * side), sizeof *name);
        if (!name)
            return EXIT_FAILURE;
        print_matrix(&SHAPES[i], side, name);
        free(name);
        return EXIT_SUCCESS;
    }
    fputs("usage: make-matrix grid|shuffled|random|hubs ENTRIES\n", stderr);
    return 2;
}
