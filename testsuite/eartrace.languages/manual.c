#include <stdio.h>
#include <stdlib.h>

#include "include/eartrace.h"

static char *pool;

static __attribute__((noinline)) volatile long *take(size_t count, const char *label)
{
    void *block = pool;
    pool += count * sizeof(long);
    eartrace_name(block, count * sizeof(long), label);
    return (volatile long *)block;
}

static __attribute__((noinline)) void store(volatile long *cells, int count)
{
    for (int index = 0; index < count; index++)
        cells[index] = index;
}

static __attribute__((noinline)) void start(void)
{
    eartrace_begin("outer");
}

static __attribute__((noinline)) long on_the_stack(int count)
{
    long scratch[100], sum = 0;
    for (int turn = 0; turn < count; turn++) {
        store(scratch, 11);
        sum += scratch[turn];
    }
    return sum;
}

int main(int count, char **words)
{
    (void)words;
    char *arena = pool = (char *)malloc(8000), label[16];
    snprintf(label, sizeof label, "level %d", count);
    volatile long *tiny = take(1, "tiny"), *level = take(500, label), *rest = take(100, NULL);
    eartrace_end();
    start();
    store(rest, 7);
    store(tiny, 1);
    eartrace_begin("inner");
    store(level, 500);
    eartrace_end();
    eartrace_name(arena, sizeof(long), NULL);
    store(tiny, 1);
    free(arena);
    volatile long *again = (volatile long *)malloc(8000);
    store(again, 20);
    long sum = on_the_stack(2 * count);
    eartrace_end();
    store(again, 30);
    printf("%ld\n", sum);
    free((void *)again);
}
