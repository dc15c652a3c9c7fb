/* SPDX-License-Identifier: GPL-3.0-or-later */
/* runs steady|churn THREADS MILLISECONDS: gathers for that long, in one team or in ever new
   threads, and prints its peak memory in KiB. runs fork COUNT: prints the microseconds of a fork
   that goes straight on to exec. */
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench.h"

#define LENGTH (1 << 18)

static OPAQUE double gather(const double *values, long count)
{
    uint64_t random = 1;
    double sum = 0;
    for (long step = 0; step < count; step++)
        sum += values[random_below(&random, LENGTH)];
    return sum;
}

static void print_peak_memory(void)
{
    char line[256];
    FILE *status = fopen("/proc/self/status", "r");
    while (status && fgets(line, sizeof line, status))
        if (strncmp(line, "VmHWM:", strlen("VmHWM:")) == 0)
            printf("%ld\n", strtol(line + strlen("VmHWM:"), NULL, 10));
    if (status)
        fclose(status);
}

/* The OpenMP library makes new threads for each nested team. */
static void work(int outer, int inner, double seconds)
{
    double *values = make_values(LENGTH), end = omp_get_wtime() + seconds;
    omp_set_max_active_levels(2);
#pragma omp parallel num_threads(outer)
    while (omp_get_wtime() < end)
        if (inner == 0)
            gather(values, 100000);
        else
#pragma omp parallel num_threads(inner)
            gather(values, 1000);
    print_peak_memory();
    free(values);
}

static void time_forks(long count)
{
    double start = omp_get_wtime();
    for (long done = 0; done < count; done++) {
        if (fork() == 0) {
            execl("/bin/true", "true", NULL);
            _exit(EXIT_FAILURE);
        }
        wait(NULL);
    }
    printf("%.0f\n", (omp_get_wtime() - start) / (double)count * 1e6);
}

int main(int argc, char **argv)
{
    int count = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0;
    if (argc == 3)
        time_forks(count);
    else if (argc == 4 && strcmp(argv[1], "steady") == 0)
        work(count, 0, strtod(argv[3], NULL) / 1000);
    else if (argc == 4)
        work(1, count, strtod(argv[3], NULL) / 1000);
    return argc < 3;
}
