/* SPDX-License-Identifier: GPL-3.0-or-later */
_Thread_local volatile int before[50] = {1}, own[100000];

__attribute__((noinline)) int sum(void)
{
    int total = 0;
#pragma omp parallel num_threads(2) reduction(+ : total)
    for (int index = 0; index < 1000; index++)
        total += own[index];
    return total;
}

#ifdef MAIN
int main(void)
{
    return sum();
}
#endif
