/* SPDX-License-Identifier: MIT */
#include "runtime/pmu/self_test.h"

#include <errno.h>
#include <sys/mman.h>
#include <time.h>

#include "runtime/pmu/sampler.h"

/* Larger than any L1, since IBS times only loads that miss it. */
#define BUFFER_WORDS ((size_t)1 << 15)
#define WORDS_PER_LINE 8
#define RING_SIZE ((size_t)1 << 16)
#define ENOUGH_SAMPLES 16
#define LONGEST_TEST_NS 20000000
#define LONGEST_LATENCY 20000

#define CURE "run on bare metal, or update the firmware and the kernel"

struct witness {
    struct pmu_reader reader;
    uintptr_t buffer;
    unsigned samples, inside, timed;
};

static bool claims(struct pmu_reader *reader, const struct pmu_sample *sample)
{
    (void)reader, (void)sample;
    return true;
}

static void take(struct pmu_reader *reader, const struct pmu_sample *sample)
{
    struct witness *witness = (struct witness *)reader;
    bool is_inside = sample->address - witness->buffer < BUFFER_WORDS * sizeof(size_t);
    witness->samples++;
    witness->inside += is_inside;
    witness->timed += is_inside && sample->latency > 0 && sample->latency < LONGEST_LATENCY;
}

/* The thread's own, so that a busy machine does not cut the test short. */
static uint64_t time_used(void)
{
    struct timespec time = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (uint64_t)time.tv_sec * 1000000000u + (uint64_t)time.tv_nsec;
}

/* Links the lines in a scattered cycle, and follows it. */
static void chase(volatile size_t *buffer, bool is_first)
{
    const size_t lines = BUFFER_WORDS / WORDS_PER_LINE;
    for (size_t line = 0; is_first && line < lines; line++)
        buffer[line * WORDS_PER_LINE] = (line * 1237 + 1) % lines * WORDS_PER_LINE;
    for (size_t step = 0, next = 0; step < 8 * lines; step++)
        next = buffer[next];
}

static bool judge(const struct witness *witness, struct pmu_obstacle *obstacle)
{
    if (witness->samples < ENOUGH_SAMPLES)
        return pmu_obstruct(obstacle, CURE,
                            "the PMU opens, but gave only %u samples in a self-test",
                            witness->samples);
    if (2 * witness->inside < witness->samples)
        return pmu_obstruct(obstacle, CURE,
                            "in a self-test only %u of the PMU's %u samples had the right address",
                            witness->inside, witness->samples);
    if (4 * witness->timed < witness->inside)
        return pmu_obstruct(
            obstacle, CURE,
            "in a self-test only %u of the PMU's %u samples had a plausible latency",
            witness->timed, witness->inside);
    return true;
}

bool pmu_can_open(const struct pmu_plan *plan, struct pmu_obstacle *obstacle)
{
    struct pmu_sampler sampler;
    bool is_open =
        pmu_sampler_open(&sampler, plan, (struct pmu_request){.ring_size = RING_SIZE}, obstacle);
    pmu_sampler_close(&sampler);
    return is_open;
}

bool pmu_self_test(const struct pmu_plan *plan, struct pmu_obstacle *obstacle)
{
    size_t *buffer = mmap(NULL, BUFFER_WORDS * sizeof *buffer, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (buffer == MAP_FAILED)
        return pmu_explain_ring(obstacle, errno);
    struct witness witness = {{claims, take, UINT64_MAX}, .buffer = (uintptr_t)buffer};
    struct pmu_sampler sampler;
    bool is_open = pmu_sampler_open(
        &sampler, plan, (struct pmu_request){.period = 1, .ring_size = RING_SIZE}, obstacle);

    uint64_t deadline = time_used() + LONGEST_TEST_NS;
    for (unsigned round = 0; is_open && witness.samples < ENOUGH_SAMPLES && time_used() < deadline;
         round++) {
        pmu_sampler_switch(&sampler, true);
        chase(buffer, round == 0);
        pmu_sampler_switch(&sampler, false);
        pmu_sampler_drain(&sampler, pmu_ring_waiting(sampler.ring.page), &witness.reader);
    }
    pmu_sampler_close(&sampler);
    munmap(buffer, BUFFER_WORDS * sizeof *buffer);
    return is_open && judge(&witness, obstacle);
}
