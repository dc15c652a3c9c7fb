/* SPDX-License-Identifier: MIT */
#include "runtime/objects/locals.h"

#include <sys/syscall.h>

#include "runtime/engine.h"
#include "runtime/patience.h"
#include "runtime/thread.h"

/* When hooks come faster than this, the function that is found at it takes a rest. */
#define MOST_HOOKS_PER_MS 32
#define FRAMES_IN_A_REST 4096
#define LONGEST_READER_WAIT_MS 500

static bool is_there(const struct ear_local *local)
{
    return __atomic_load_n(&local->mark->token, __ATOMIC_RELAXED) == local->token;
}

/* A mark far from the top may be on a coroutine's stack, which may be gone: it is not read. */
static void forget_ended_frames(struct ear_thread_objects *objects,
                                const struct ear_frame_mark *newest)
{
    struct ear_locals *locals = &objects->locals;
    uint32_t kept = 0;
    for (uint32_t index = 0; index < locals->count; index++) {
        const struct ear_local *local = &locals->items[index];
        bool is_near = objects->stack_high - (uintptr_t)local->mark < objects->usual_stack_size;
        if (is_near ? is_there(local) : local->mark > newest)
            locals->items[kept++] = *local;
    }
    locals->count = kept;
}

static void add_local(struct ear_thread_objects *objects, const struct ear_receiver *variable,
                      struct ear_local local)
{
    struct ear_locals *locals = &objects->locals;
    local.block.name = ear_find_receiver(variable->place.id >> EAR_RECEIVER_SHIFT);
    if (local.block.name && locals->count < EAR_MAX_LOCALS) {
        locals->items[locals->count] = local;
        locals->count++;
    }
}

static bool is_known(const struct ear_locals *locals, const struct ear_frame_mark *mark,
                     uint64_t token)
{
    uint32_t index = locals->count;
    while (index > 0 &&
           (locals->items[index - 1].mark != mark || locals->items[index - 1].token != token))
        index--;
    return index > 0;
}

/* Not on a stack that the program has allocated, as for a coroutine: it may unmap the mark. */
static void learn_frame(struct ear_thread_objects *objects, const struct ear_receiver *list,
                        const struct ear_frame_mark *mark, uint64_t token)
{
    if (ear_find_block((uintptr_t)mark).size)
        return;
    if (objects->locals.count > EAR_MAX_LOCALS - EAR_MOST_LOCALS_IN_A_FRAME)
        forget_ended_frames(objects, mark);
    if (mark->start) {
        add_local(objects, list,
                  (struct ear_local){{mark->start, mark->start + mark->size, NULL}, mark, token});
        return;
    }
    for (; list->size; list++) {
        uintptr_t start = (uintptr_t)((const char *)mark + list->offset);
        add_local(objects, list,
                  (struct ear_local){{start, start + list->size, NULL}, mark, token});
    }
}

static int64_t rest_by_time(struct ear_locals *locals)
{
    if (++locals->hooks < MOST_HOOKS_PER_MS)
        return 0;
    uint64_t earlier = locals->ticks;
    locals->ticks = ear_ticks();
    locals->hooks = 0;
    return locals->ticks - earlier < ear_run.ticks_per_ms ? FRAMES_IN_A_REST : 0;
}

int64_t ear_enter_frame(struct ear_thread *thread, const struct ear_receiver *list,
                        const struct ear_frame_mark *mark, uint64_t token)
{
    struct ear_thread_objects *objects = &thread->objects;
    /* An engine that collects its samples later would find other frames here. */
    if (ear_run.engine->collect)
        return EAR_NEVER;
    ear_catch_up(thread, EAR_BEFORE_REGION_CHANGE);
    if (!is_known(&objects->locals, mark, token))
        learn_frame(objects, list, mark, token);
    /* A log that spanned several frames could not tell them apart. */
    return ear_run.engine->models_machine ? 0 : rest_by_time(&objects->locals);
}

/* Only a mark beside the address is read. */
static struct ear_named_block find_local(const struct ear_locals *locals, uintptr_t address)
{
    struct ear_named_block gap = {0, UINTPTR_MAX, NULL};
    for (uint32_t index = locals->count; index-- > 0;) {
        const struct ear_local *local = &locals->items[index];
        struct ear_named_block block = local->block;
        if (block.end <= address)
            gap.start = block.end > gap.start ? block.end : gap.start;
        else if (block.start > address)
            gap.end = block.start < gap.end ? block.start : gap.end;
        else if (is_there(local))
            return block;
    }
    return gap;
}

struct ear_named_block ear_find_local(struct ear_locals *locals, uintptr_t address)
{
    if (!locals->may_be_unmapped)
        return find_local(locals, address);
    locals->readers++;
    struct ear_named_block found = find_local(locals, address);
    locals->readers--;
    return found;
}

/* A reader may never come back, after a fork or a signal handler's jump. */
void ear_forget_locals(struct ear_locals *locals)
{
    locals->count = 0;
    struct ear_patience patience = {0};
    while (locals->readers > 0 && !ear_has_waited(&patience, LONGEST_READER_WAIT_MS))
        ear_syscall(SYS_sched_yield, 0, 0, 0, 0, 0);
}
