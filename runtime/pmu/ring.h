/* SPDX-License-Identifier: MIT */
/* The buffer through which the kernel passes an event's records. One reader at a time. */
#ifndef EAR_PMU_RING_H
#define EAR_PMU_RING_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* No record that we ask for is longer. */
#define PMU_LONGEST_RECORD 256

struct pmu_ring {
    struct perf_event_mmap_page *page; /* null: not mapped */
    const uint8_t *records, *packets;  /* the second is the AUX area, or null */
    size_t size, packet_size;
};

/* The size for one more ring, where `threads` are expected to have one. Rings shrink as they use up
   the locked-memory limit, so that later threads and the program itself still have room. */
size_t pmu_ring_share(unsigned threads);

/* Maps `size` bytes, a power of two, or as many as the limit allows. Returns 0 or an errno. */
int pmu_ring_map(struct pmu_ring *ring, int file, size_t size, bool has_packets);
void pmu_ring_unmap(struct pmu_ring *ring);

/* Any thread may ask, while the ring is mapped. Safe in hooks. */
static inline uint64_t pmu_ring_waiting(const struct perf_event_mmap_page *page)
{
    uint64_t tail = __atomic_load_n(&page->data_tail, __ATOMIC_ACQUIRE);
    return __atomic_load_n(&page->data_head, __ATOMIC_ACQUIRE) - tail;
}

/* The oldest record, which is put together in `spare` if it lies across the ring's end. */
const struct perf_event_header *pmu_ring_peek(const struct pmu_ring *ring,
                                              uint64_t spare[PMU_LONGEST_RECORD / 8]);

/* Gives these bytes back to the kernel. */
void pmu_ring_drop(struct pmu_ring *ring, uint64_t size);

#endif
