/* SPDX-License-Identifier: MIT */
#include "runtime/queue.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>

#include "runtime/definitions.h"
#include "runtime/objects/modules.h"
#include "runtime/objects/pointers.h"
#include "runtime/patience.h"
#include "runtime/thread.h"

/* A disk that stalls for longer costs samples, not the program's time. */
#define LONGEST_WAIT_MS 2000

static _Atomic uint32_t recorder_is_wanted, site_count;
static _Thread_local bool (*own_drain)(void);

void ear_make_room_by(bool (*drain)(void))
{
    own_drain = drain;
}

static void sleep_while(_Atomic uint32_t *word, uint32_t value, unsigned milliseconds)
{
    struct timespec limit = {milliseconds / 1000, milliseconds % 1000 * 1000000L};
    ear_syscall(SYS_futex, (long)word, FUTEX_WAIT_PRIVATE, value, (long)&limit, 0);
}

static void wake(_Atomic uint32_t *word)
{
    ear_syscall(SYS_futex, (long)word, FUTEX_WAKE_PRIVATE, 1, 0, 0);
}

void ear_wait_for_samples(unsigned milliseconds)
{
    sleep_while(&recorder_is_wanted, 0, milliseconds);
    atomic_store(&recorder_is_wanted, 0);
}

void ear_wake_recorder(void)
{
    if (!atomic_exchange(&recorder_is_wanted, 1))
        wake(&recorder_is_wanted);
}

void ear_queue_drop(struct ear_queue *queue, uint32_t count)
{
    uint32_t taken = atomic_fetch_add(&queue->taken, count);
    if (atomic_load(&queue->added) - taken >= EAR_QUEUE_SIZE)
        wake(&queue->taken);
}

/* After one wait in vain, samples are lost at once until the recorder is back. */
static bool wait_for_room(struct ear_queue *queue, uint32_t added)
{
    if (own_drain)
        return own_drain();
    uint32_t full = added - EAR_QUEUE_SIZE;
    struct ear_patience patience = {0};
    while (atomic_load(&queue->taken) == full) {
        if (queue->is_losing || !ear_is_tracing() || ear_has_waited(&patience, LONGEST_WAIT_MS)) {
            queue->is_losing = true;
            return false;
        }
        ear_wake_recorder();
        sleep_while(&queue->taken, full, 10);
    }
    queue->is_losing = false;
    return true;
}

uint32_t ear_define_site(const struct ear_site *site, uintptr_t instruction)
{
    const struct ear_loaded_module *module = ear_module_at(instruction);
    uint32_t id = atomic_fetch_add(&site_count, 1) + 1;
    EAR_DEFINE(EAR_TABLE_SITES, EAR_NUMBER(ID, id), EAR_NUMBER(MODULE, module ? module->id : 0),
               EAR_NUMBER(INSTRUCTION, instruction - (module ? module->bias : 0)),
               EAR_TEXT(FUNCTION, ear_text_of(site, site->function)),
               EAR_TEXT(FILE, ear_text_of(site, site->place.file)),
               EAR_TEXT(DIRECTORY, ear_text_of(site, site->directory)),
               EAR_NUMBER(LINE, site->place.line),
               EAR_TEXT(TEXT, ear_text_of(site, site->place.name)),
               EAR_TEXT(FIELD, ear_text_of(site, site->field)),
               EAR_TEXT(INLINE_STACK, ear_text_of(site, site->inline_stack)),
               EAR_TEXT(LOOPS, ear_text_of(site, site->loops)),
               EAR_TEXT(NAMED_FIELDS, ear_text_of(site, site->named_fields)),
               EAR_NUMBER(ELEMENT_SIZE, site->element_size),
               EAR_NUMBER(FLAGS, site->flags & ~EAR_SITE_NO_PROBE));
    return id;
}

uint32_t ear_site_id(const struct ear_access *access)
{
    _Atomic uint32_t *shared = (_Atomic uint32_t *)&access->site->place.id;
    uint32_t id = atomic_load_explicit(shared, memory_order_acquire);
    if (id == 0)
        atomic_compare_exchange_strong(
            shared, &id, ear_define_site(access->site, (uintptr_t)access->instruction));
    return atomic_load_explicit(shared, memory_order_acquire);
}

/* Null if the sample is lost. */
static inline struct ear_sample *next_slot(struct ear_queue *queue, uint32_t *waiting)
{
    uint32_t added = atomic_load_explicit(&queue->added, memory_order_relaxed);
    *waiting = added - atomic_load_explicit(&queue->taken, memory_order_acquire);
    if (*waiting < EAR_QUEUE_SIZE || wait_for_room(queue, added))
        return &queue->samples[added % EAR_QUEUE_SIZE];
    atomic_fetch_add_explicit(&queue->lost, 1, memory_order_relaxed);
    return NULL;
}

static inline void publish_slot(struct ear_queue *queue, uint32_t waiting)
{
    uint32_t added = atomic_load_explicit(&queue->added, memory_order_relaxed);
    atomic_store_explicit(&queue->added, added + 1, memory_order_release);
    if (waiting == EAR_QUEUE_SIZE / 2) {
        queue->is_losing = false;
        ear_wake_recorder();
    }
}

void ear_queue_sample(struct ear_thread *thread, const struct ear_access *access,
                      const struct ear_sample *sample)
{
    uint32_t waiting;
    struct ear_sample *slot = next_slot(&thread->queue, &waiting);
    if (!slot)
        return;
    *slot = *sample;
    slot->site = ear_site_id(access);
    slot->object = ear_object_at(thread, slot->site, sample->address);
    if (!slot->object)
        slot->object = ear_object_behind(access->site);
    slot->thread = thread->id;
    slot->region = thread->regions.current->id;
    slot->epoch = ear_epoch(thread);
    publish_slot(&thread->queue, waiting);
}

void ear_queue_complete_sample(struct ear_queue *queue, const struct ear_sample *sample)
{
    uint32_t waiting;
    struct ear_sample *slot = next_slot(queue, &waiting);
    if (!slot)
        return;
    *slot = *sample;
    publish_slot(queue, waiting);
}
