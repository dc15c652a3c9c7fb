/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Quicksort, finished by insertion: recursion round loops that end on the data. */
#include "../bench.h"

enum { LENGTH = 20000, SHORT = 16, ARRAYS = REPEATS(750) };

static void insertion_sort(uint32_t *a, long n)
{
    for (long i = 1; i < n; i++) {
        uint32_t key = a[i];
        long j = i;
        for (; j > 0 && a[j - 1] > key; j--)
            a[j] = a[j - 1];
        a[j] = key;
    }
}

/* Returns the length of the lower part. */
static long partition(uint32_t *a, long n)
{
    uint32_t pivot = a[(n - 1) / 2];
    for (long i = 0, j = n - 1;; i++, j--) {
        while (a[i] < pivot)
            i++;
        while (a[j] > pivot)
            j--;
        if (i >= j)
            return j + 1;
        uint32_t lower = a[j];
        a[j] = a[i];
        a[i] = lower;
    }
}

static void quicksort(uint32_t *a, long n)
{
    if (n <= SHORT) {
        insertion_sort(a, n);
        return;
    }
    long split = partition(a, n);
    quicksort(a, split);
    quicksort(a + split, n - split);
}

int main(void)
{
    uint64_t medians = 0;
#pragma omp parallel for reduction(+ : medians)
    for (int array = 0; array < ARRAYS; array++) {
        uint32_t keys[LENGTH];
        uint64_t seed = (uint64_t)array;
        for (int i = 0; i < LENGTH; i++)
            keys[i] = next_random(&seed);
        quicksort(keys, LENGTH);
        medians += keys[LENGTH / 2];
    }
    print_result((double)medians);
}
