/* SPDX-License-Identifier: MIT */
#include "runtime/objects/locals.h"

#include "runtime/engine.h"
#include "runtime/thread.h"

/* A thread whose hooks come faster than this takes a rest, which holds their cost under 1%. */
#define HOOKS_BETWEEN_CHECKS 256
#define MOST_HOOKS_PER_MS 512
#define FRAMES_IN_A_REST 16384

int64_t ear_enter_frame(struct ear_thread *thread, uintptr_t stack_pointer, int64_t *mark)
{
    struct ear_locals *locals = &thread->objects.locals;
    ear_catch_up(thread, EAR_BEFORE_REGION_CHANGE);
    /* An exception or a longjmp has left these. */
    while (locals->count > 0 && locals->items[locals->count - 1].start < stack_pointer)
        locals->count--;
    *mark = locals->count;
    if (ear_run.engine->collect)
        return EAR_NEVER;
    locals->hooks += 2;
    if (ear_run.engine->models_machine || locals->hooks < HOOKS_BETWEEN_CHECKS)
        return 0;
    uint64_t earlier = locals->ticks, hooks = locals->hooks;
    locals->ticks = ear_ticks();
    locals->hooks = 0;
    bool is_hurried = locals->ticks - earlier < ear_run.ticks_per_ms * hooks / MOST_HOOKS_PER_MS;
    return is_hurried ? FRAMES_IN_A_REST : 0;
}

/* An engine that collects its samples later would find other frames here. */
void ear_add_local(struct ear_thread *thread, const struct ear_receiver *variable, uintptr_t start)
{
    struct ear_locals *locals = &thread->objects.locals;
    struct ear_name *name = ear_find_receiver(variable->place.id >> EAR_RECEIVER_SHIFT);
    locals->hooks++;
    if (!name || locals->count == EAR_MAX_LOCALS || ear_run.engine->collect)
        return;
    locals->items[locals->count] = (struct ear_named_block){start, start + variable->size, name};
    locals->count++;
}

void ear_leave_frame(struct ear_thread *thread, int64_t mark)
{
    ear_catch_up(thread, EAR_BEFORE_REGION_CHANGE);
    if ((uint64_t)mark < thread->objects.locals.count)
        thread->objects.locals.count = (uint32_t)mark;
}

struct ear_named_block ear_find_local(const struct ear_locals *locals, uintptr_t address)
{
    struct ear_named_block gap = {0, UINTPTR_MAX, NULL};
    for (uint32_t index = locals->count; index-- > 0;) {
        struct ear_named_block local = locals->items[index];
        if (local.end <= address)
            gap.start = local.end > gap.start ? local.end : gap.start;
        else if (local.start > address)
            gap.end = local.start < gap.end ? local.start : gap.end;
        else
            return local;
    }
    return gap;
}
