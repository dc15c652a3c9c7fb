/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Makes one store in `touch` for each line that it prints: the address, and the kind of memory and
   the name that its object should have. */
#include <sys/mman.h>

#include "../bench/bench.h"
#include "objects.h"
#include "runtime/trace/format.h"

enum { LARGE = 8192, SMALL = 48, VAST = 1 << 24 };

static OPAQUE void touch(void *address, enum ear_memory memory, const char *name)
{
    *(volatile char *)address = 0;
    printf("%ld %d {%s}\n", (long)address, memory, name);
}

#define HEAP(variable) touch(variable, EAR_MEMORY_HEAP, #variable)
#define HEAP_THEN_FREE(variable) (HEAP(variable), free(variable))

char exported[100];
static char file_static[100] = {1};
static _Thread_local char thread_local_bytes[100];
static char per_thread[100];
#pragma omp threadprivate(per_thread)

static void variables(void)
{
    static char local_static[100];
    touch(exported, EAR_MEMORY_GLOBAL, "exported");
    touch(file_static + 99, EAR_MEMORY_GLOBAL, "file_static");
    touch(local_static + 50, EAR_MEMORY_GLOBAL, "local_static");
#pragma omp parallel for ordered schedule(static, 1) num_threads(3)
    for (int thread = 0; thread < 3; thread++) {
        char stack[32];
        snprintf(stack, sizeof stack, "stack of thread %d", thread);
#pragma omp ordered
        {
            touch(stack + 31, EAR_MEMORY_STACK, stack);
            touch(per_thread, EAR_MEMORY_THREAD_LOCAL, "per_thread");
            touch(thread_local_bytes + 99, EAR_MEMORY_THREAD_LOCAL, "thread_local_bytes");
        }
    }
}

static void allocators(size_t size)
{
    char *plain = malloc(size);
    char *zeroed = calloc(size, 1);
    char *aligned = aligned_alloc(16, size);
    void *posix = NULL;
    if (posix_memalign(&posix, 64, size) != 0)
        abort();
    HEAP(plain);
    touch(plain + size - 1, EAR_MEMORY_HEAP, "plain");
    char *grown = realloc(plain, 4 * size);
    touch(grown + 4 * size - 1, EAR_MEMORY_HEAP, "grown");
    HEAP_THEN_FREE(grown);
    HEAP_THEN_FREE(zeroed);
    HEAP_THEN_FREE(aligned);
    HEAP_THEN_FREE(posix);
}

static void mappings(void)
{
    char *mapped = mmap(NULL, VAST, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    touch(mapped + VAST - 1, EAR_MEMORY_MAPPED, "mapped");
    munmap(mapped, VAST / 2);
    char *shared = mmap(mapped, LARGE, PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
    touch(shared, EAR_MEMORY_SHARED, "shared");
    touch(mapped + VAST / 2, EAR_MEMORY_MAPPED, "mapped");
}

static __attribute__((noinline)) void *not_inlined(size_t size)
{
    void *block = malloc(size);
    if (!block)
        abort();
    return block;
}

static inline __attribute__((always_inline)) void *inlined(size_t size)
{
    void *block = malloc(size);
    return block;
}

static OPAQUE void *twice_wrapped(size_t size)
{
    return not_inlined(size);
}

static OPAQUE char *filled(size_t size)
{
    char *block = not_inlined(size);
    for (size_t i = 0; i < size; i++)
        block[i] = (char)i;
    return block;
}

static void ten_arrays(void)
{
    char *a0 = not_inlined(LARGE), *a1 = not_inlined(LARGE), *a2 = not_inlined(LARGE);
    char *a3 = not_inlined(LARGE), *a4 = not_inlined(LARGE), *a5 = not_inlined(LARGE);
    char *a6 = not_inlined(LARGE), *a7 = not_inlined(LARGE), *a8 = not_inlined(LARGE);
    char *a9 = not_inlined(LARGE);
    char *arrays[] = {a0, a1, a2, a3, a4, a5, a6, a7, a8, a9};
    for (int i = 0; i < 10; i++) {
        touch(arrays[i], EAR_MEMORY_HEAP, (char[]){'a', (char)('0' + i), '\0'});
        free(arrays[i]);
    }
}

static void helpers(size_t size)
{
    char *by_inlined = inlined(size);
    char *by_inlined_again = inlined(size);
    char *by_two_helpers = twice_wrapped(size);
    char *by_other_file = allocate_elsewhere(size);
    char *by_filler = filled(size);
    char *by_parameter;
    allocate_into(&by_parameter, size);
    HEAP_THEN_FREE(by_inlined);
    HEAP_THEN_FREE(by_inlined_again);
    HEAP_THEN_FREE(by_two_helpers);
    HEAP_THEN_FREE(by_other_file);
    HEAP_THEN_FREE(by_filler);
    HEAP_THEN_FREE(by_parameter);
}

struct matrix {
    double *val;
    int *col;
};

static struct matrix *make_matrix(void)
{
    struct matrix *m = not_inlined(sizeof *m);
    m->val = malloc(LARGE);
    m->col = not_inlined(LARGE);
    return m;
}

static void members(void)
{
    struct matrix *m = make_matrix();
    HEAP_THEN_FREE(m->val);
    HEAP_THEN_FREE(m->col);
    HEAP_THEN_FREE(m);
}

struct node {
    long value;
    struct node *next;
};

static struct node *make_list(int length)
{
    if (length == 0)
        return NULL;
    struct node *node = malloc(sizeof *node);
    node->next = make_list(length - 1);
    return node;
}

static void recursive_nodes(void)
{
    for (struct node *node = make_list(4), *next; node; node = next) {
        next = node->next;
        HEAP_THEN_FREE(node);
    }
}

static void reuse(size_t size)
{
    for (int round = 0; round < 2; round++) {
        char *earlier = malloc(size);
        HEAP_THEN_FREE(earlier);
        char *later = malloc(size);
        HEAP_THEN_FREE(later);
    }
}

int main(void)
{
    variables();
    mappings();
    ten_arrays();
    members();
    recursive_nodes();
    static const size_t sizes[] = {SMALL, LARGE};
    for (int i = 0; i < 2; i++) {
        allocators(sizes[i]);
        helpers(sizes[i]);
        reuse(sizes[i]);
    }
    allocators(VAST);
    reuse(VAST);
}
