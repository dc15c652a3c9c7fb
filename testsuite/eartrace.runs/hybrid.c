/* SPDX-License-Identifier: GPL-3.0-or-later */
/* MPI and OpenMP: each of rank r's two threads stores to (r + 1) * PAGES pages. */
#include <mpi.h>

#include "work.h"

DEFINE_WORK(work, pages)

int main(int argc, char **argv)
{
    int provided = 0, rank = 0, threads = 0, all = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    size_t count = argc > 1 ? strtoul(argv[1], NULL, 10) : 100;
#pragma omp parallel num_threads(2) reduction(+ : threads)
    {
        work((size_t)(rank + 1) * count);
        threads++;
    }
    MPI_Reduce(&threads, &all, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%d threads\n", all);
    MPI_Finalize();
}
