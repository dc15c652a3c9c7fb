/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A matrix that is stored by rows is walked by columns. */
#include "example.h"

#define ROWS 3000
#define COLUMNS 1001
#define SWEEPS REPEATS(100)

int main(void)
{
    double(*grid)[COLUMNS] = allocate(ROWS * sizeof *grid);
#pragma omp parallel for
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            grid[row][column] = (row + column) % 5;

    double start = omp_get_wtime(), sum = 0;
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
#pragma omp parallel for reduction(+ : sum)
#ifdef FIXED
        for (int row = 0; row < ROWS; row++)
            for (int column = 0; column < COLUMNS; column++)
#else
        for (int column = 0; column < COLUMNS; column++)
            for (int row = 0; row < ROWS; row++)
#endif
                sum += grid[row][column];
    }
    return finish(start, sum);
}
