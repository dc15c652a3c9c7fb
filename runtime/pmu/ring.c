/* SPDX-License-Identifier: MIT */
#include "runtime/pmu/ring.h"

#include <errno.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "runtime/pmu/sysfs.h"

#define LARGEST_RING ((size_t)4 << 20)
#define LARGEST_BUDGET ((size_t)512 << 20)

static _Atomic size_t locked_bytes;

static size_t page_size(void)
{
    return (size_t)getpagesize();
}

/* The limit does not bind a privileged process. These pages are never filled. */
static bool may_lock(size_t size)
{
    void *pages = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_LOCKED, -1, 0);
    return pages != MAP_FAILED && munmap(pages, size) == 0;
}

/* The kernel's allowance is shared with the user's other processes, and so may be gone. */
static size_t lockable_bytes(void)
{
    static _Atomic size_t known;
    if (known)
        return known;
    struct rlimit limit = {0};
    getrlimit(RLIMIT_MEMLOCK, &limit);
    long allowance = pmu_kernel_setting("mlock_kb", 0) * 1024 * sysconf(_SC_NPROCESSORS_ONLN);
    known = limit.rlim_cur >= LARGEST_BUDGET || may_lock(LARGEST_BUDGET)
                ? LARGEST_BUDGET
                : (size_t)allowance + limit.rlim_cur;
    return known;
}

size_t pmu_ring_share(unsigned threads)
{
    size_t limit = lockable_bytes(), locked = locked_bytes;
    size_t share = (limit > locked ? limit - locked : 0) / 4 / threads, size = page_size();
    while (2 * size <= share && size < LARGEST_RING)
        size *= 2;
    return size;
}

/* Writable, or the kernel would overwrite what has not been read. */
static void *map_pages(int file, size_t offset, size_t size)
{
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, (off_t)offset);
    locked_bytes += pages == MAP_FAILED ? 0 : size;
    return pages == MAP_FAILED ? NULL : pages;
}

static void unmap_pages(const void *pages, size_t size)
{
    if (pages && munmap((void *)pages, size) == 0)
        locked_bytes -= size;
}

/* With packets, the records only announce them. */
static int map_exactly(struct pmu_ring *ring, int file, size_t size, bool has_packets)
{
    size_t page = page_size();
    *ring = (struct pmu_ring){.size = has_packets ? page : size};
    ring->page = map_pages(file, 0, page + ring->size);
    if (!ring->page)
        return errno;
    ring->records = (const uint8_t *)ring->page + page;
    if (!has_packets)
        return 0;

    ring->page->aux_offset = page + ring->size;
    ring->page->aux_size = ring->packet_size = size > page ? size : 2 * page;
    ring->packets = map_pages(file, ring->page->aux_offset, ring->packet_size);
    int error = ring->packets ? 0 : errno;
    if (error)
        pmu_ring_unmap(ring);
    return error;
}

int pmu_ring_map(struct pmu_ring *ring, int file, size_t size, bool has_packets)
{
    int error = map_exactly(ring, file, size, has_packets);
    while ((error == EPERM || error == ENOMEM) && size > page_size())
        error = map_exactly(ring, file, size /= 2, has_packets);
    return error;
}

void pmu_ring_unmap(struct pmu_ring *ring)
{
    unmap_pages(ring->packets, ring->packet_size);
    unmap_pages(ring->page, page_size() + ring->size);
    *ring = (struct pmu_ring){0};
}

/* Sizes are multiples of 8, so no header lies across the end. */
const struct perf_event_header *pmu_ring_peek(const struct pmu_ring *ring,
                                              uint64_t spare[PMU_LONGEST_RECORD / 8])
{
    size_t start = ring->page->data_tail & (ring->size - 1);
    const struct perf_event_header *header = (const void *)(ring->records + start);
    if (start + header->size <= ring->size)
        return header;
    uint8_t *copy = (uint8_t *)spare;
    for (size_t offset = 0; offset < header->size && offset < PMU_LONGEST_RECORD; offset++)
        copy[offset] = ring->records[(start + offset) & (ring->size - 1)];
    return (const void *)copy;
}

void pmu_ring_drop(struct pmu_ring *ring, uint64_t size)
{
    __atomic_store_n(&ring->page->data_tail, ring->page->data_tail + size, __ATOMIC_RELEASE);
}
