/* SPDX-License-Identifier: MIT */
/* Carries one thread's samples to the recorder, without a lock. */
#ifndef EAR_QUEUE_H
#define EAR_QUEUE_H

#include <stdatomic.h>

#include "runtime/engine.h"
#include "runtime/trace/samples.h"

#define EAR_QUEUE_SIZE 4096u

struct ear_queue {
    _Alignas(64) _Atomic uint32_t added;
    _Atomic uint64_t lost;
    bool is_losing;
    _Alignas(64) _Atomic uint32_t taken;
    _Alignas(64) struct ear_sample samples[EAR_QUEUE_SIZE]; /* with `time` in ticks */
};

/* For engines, in hooks. Fills in the sample's site, object, thread, region and epoch, and queues
   it. Waits for the recorder if the queue is full. */
void ear_queue_sample(struct ear_thread *thread, const struct ear_access *access,
                      const struct ear_sample *sample);

/* Defines the site if it is new. */
uint32_t ear_site_id(const struct ear_access *access);

/* The same for a sample that has them all. Any one thread at a time may add to a queue. */
void ear_queue_complete_sample(struct ear_queue *queue, const struct ear_sample *sample);

/* Defines a new site: this instruction, with the names of `site`. */
uint32_t ear_define_site(const struct ear_site *site, uintptr_t instruction);

/* For the recorder. */
static inline uint32_t ear_queue_length(struct ear_queue *queue)
{
    return atomic_load(&queue->added) - atomic_load(&queue->taken);
}

static inline uint32_t ear_queue_room(struct ear_queue *queue)
{
    return EAR_QUEUE_SIZE - ear_queue_length(queue);
}

static inline const struct ear_sample *ear_queue_peek(struct ear_queue *queue, uint32_t index)
{
    return &queue->samples[(atomic_load(&queue->taken) + index) % EAR_QUEUE_SIZE];
}
void ear_queue_drop(struct ear_queue *queue, uint32_t count);

/* The recorder cannot wait for itself. When it finds a queue full, this is called instead. */
void ear_make_room_by(bool (*drain)(void));

/* The recorder sleeps until a queue is half full, ear_wake_recorder is called, or time is up. */
void ear_wait_for_samples(unsigned milliseconds);
void ear_wake_recorder(void);

#endif
