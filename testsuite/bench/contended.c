/* SPDX-License-Identifier: GPL-3.0-or-later */
/* contended ELEMENTS: the threads take the elements in turn, and so contend for every line. */
#include <stdlib.h>

int main(int argc, char **argv)
{
    long count = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    double *cells = calloc((size_t)count + 1, sizeof *cells);
    if (!cells)
        return EXIT_FAILURE;
    for (int round = 0; round < 4; round++) {
#pragma omp parallel for schedule(static, 1)
        for (long index = 0; index < count; index++)
            cells[index] += round;
    }
    int status = count > 0 && cells[0] == 6 ? EXIT_SUCCESS : EXIT_FAILURE;
    free(cells);
    return status;
}
