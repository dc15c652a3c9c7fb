/* SPDX-License-Identifier: GPL-3.0-or-later */
/* pmu-ring faults|breakpoint THREADS RING_PAGES BURSTS BURST: each thread makes BURSTS times BURST
   events under a sampler of its own, reads its ring after each burst, and prints what it saw.
   pmu-ring packets: the same for an AUX area, with this program in the kernel's place. */
#include <inttypes.h>
#include <linux/hw_breakpoint.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "runtime/pmu/sampler.h"

#define PAGE 4096
#define MAX_THREADS 16

static bool uses_breakpoint;
static size_t ring_pages, bursts, burst;
static pthread_barrier_t all_open;

struct tally {
    struct pmu_reader reader;
    uintptr_t start, end, last_address;
    uint64_t samples, weight, disorder, last_time;
};

static bool claims(struct pmu_reader *reader, const struct pmu_sample *sample)
{
    const struct tally *tally = (struct tally *)reader;
    return sample->address >= tally->start && sample->address < tally->end;
}

/* The touches are in order, each at the byte that its page's number gives. */
static void take(struct pmu_reader *reader, const struct pmu_sample *sample)
{
    struct tally *tally = (struct tally *)reader;
    uintptr_t offset = sample->address - tally->start;
    tally->disorder += sample->time < tally->last_time || sample->address < tally->last_address ||
                       offset % PAGE != offset / PAGE % PAGE;
    tally->last_time = sample->time;
    tally->last_address = sample->address;
    tally->samples++;
    tally->weight += sample->period;
}

static void report(struct pmu_sampler *sampler, const struct tally *tally)
{
    struct pmu_counts counts = {0};
    pmu_sampler_count(sampler, &counts);
    printf("{samples %" PRIu64 " weight %" PRIu64 " disorder %" PRIu64 " lost %" PRIu64
           " throttled %" PRIu64 " counted %" PRIu64 " laps %llu}\n",
           tally->samples, tally->weight, tally->disorder, counts.lost, counts.throttled,
           counts.events, sampler->ring.page->data_tail / sampler->ring.size);
}

static void *run_thread(void *unused)
{
    size_t size = bursts * burst * PAGE;
    volatile char *pages =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    madvise((void *)pages, size, MADV_NOHUGEPAGE);
    struct tally tally = {
        {claims, take, UINT64_MAX}, (uintptr_t)pages, .end = (uintptr_t)pages + size};
    struct pmu_plan plan;
    struct pmu_obstacle obstacle;
    pmu_plan_event(&plan, EAR_EVENT_FAULTS, &obstacle);
    if (uses_breakpoint)
        pmu_plan_encoded(&plan, "breakpoint",
                         &(struct perf_event_attr){.type = PERF_TYPE_BREAKPOINT,
                                                   .bp_type = HW_BREAKPOINT_W,
                                                   .bp_addr = tally.start,
                                                   .bp_len = HW_BREAKPOINT_LEN_1});
    struct pmu_sampler sampler;
    if (!pmu_sampler_open(&sampler, &plan, (struct pmu_request){.ring_size = ring_pages * PAGE},
                          &obstacle)) {
        fprintf(stderr, "%s\n", obstacle.cause);
        exit(EXIT_FAILURE);
    }
    pthread_barrier_wait(&all_open);

    for (size_t done = 0; done < bursts * burst; done += burst) {
        pmu_sampler_switch(&sampler, true);
        for (size_t page = done; page < done + burst; page++)
            pages[uses_breakpoint ? 0 : page * PAGE + page % PAGE] = 1;
        pmu_sampler_switch(&sampler, false);
        pmu_sampler_drain(&sampler, pmu_ring_waiting(sampler.ring.page), &tally.reader);
    }
    report(&sampler, &tally);
    pmu_sampler_close(&sampler);
    return unused;
}

static void append(uint8_t *area, size_t size, __u64 *head, const void *bytes, size_t count)
{
    for (size_t index = 0; index < count; index++)
        area[(*head)++ % size] = ((const uint8_t *)bytes)[index];
}

/* Both areas wrap, and the reader has room for only two samples at a time. The event has had a
   counter for two thirds of the time. */
static void run_packets(void)
{
    static struct perf_event_mmap_page page;
    static uint64_t records[512 / 8];
    static uint8_t packets[128];
    struct pmu_plan plan = {.count = 1, .sources = {{.form = PMU_PACKETS}}};
    struct pmu_sampler sampler = {
        .plan = &plan,
        .streams = {{.source = plan.sources,
                     .period = 1024,
                     .reading = {.enabled_ns = 3, .running_ns = 2}}},
        .ring = {&page, (uint8_t *)records, packets, sizeof records, sizeof packets}};
    struct tally tally = {{claims, take, 0}, 1 << 20, .end = 1 << 30};

    for (uint64_t chunk = 0, number = 0; chunk < 40; chunk++) {
        uint64_t start = page.aux_head;
        for (int load = 0; load < 5; load++, number++) {
            uint64_t address = tally.start + number * PAGE + number;
            append(packets, sizeof packets, &page.aux_head, "\x49\x00\xb2", 3);
            append(packets, sizeof packets, &page.aux_head, &address, sizeof address);
            append(packets, sizeof packets, &page.aux_head, "\x00\x01", 2);
        }
        const uint64_t notices[] = {PERF_RECORD_AUX | (uint64_t)56 << 48,
                                    start,
                                    page.aux_head - start,
                                    chunk == 7 ? PERF_AUX_FLAG_COLLISION : 0,
                                    chunk,
                                    0,
                                    0,
                                    PERF_RECORD_THROTTLE | (uint64_t)32 << 48,
                                    0,
                                    0,
                                    0};
        append((uint8_t *)records, sizeof records, &page.data_head, notices, sizeof notices);
        do
            tally.reader.room = 2;
        while (!pmu_sampler_drain(&sampler, pmu_ring_waiting(&page), &tally.reader));
    }
    report(&sampler, &tally);
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "packets") == 0) {
        run_packets();
        return EXIT_SUCCESS;
    }
    unsigned count = argc == 6 ? (unsigned)strtoul(argv[2], NULL, 10) : 0;
    if (count == 0 || count > MAX_THREADS)
        return EXIT_FAILURE;
    uses_breakpoint = strcmp(argv[1], "breakpoint") == 0;
    ring_pages = strtoul(argv[3], NULL, 10);
    bursts = strtoul(argv[4], NULL, 10);
    burst = strtoul(argv[5], NULL, 10);

    pthread_t threads[MAX_THREADS];
    pthread_barrier_init(&all_open, NULL, count);
    for (unsigned index = 0; index < count; index++)
        pthread_create(&threads[index], NULL, run_thread, NULL);
    for (unsigned index = 0; index < count; index++)
        pthread_join(threads[index], NULL);
}
