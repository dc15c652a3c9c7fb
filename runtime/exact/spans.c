/* SPDX-License-Identifier: MIT */
#include "runtime/exact/spans.h"

#include "runtime/exact/model.h"
#include "runtime/thread.h"

static const struct exact_span *search(const struct exact_span *first, size_t count,
                                       uintptr_t address)
{
    for (const struct exact_span *known = first; known < first + count; known++)
        if (address - known->span.start < known->span.size)
            return known;
    return NULL;
}

static struct ear_thread *stack_owner_of(uintptr_t address)
{
    struct ear_thread *thread = ear_first_thread();
    while (thread && !(thread->life == EAR_THREAD_LIVE && address >= thread->objects.stack_low &&
                       address < thread->objects.stack_high))
        thread = thread->next;
    return thread;
}

const struct exact_span *exact_find_span(struct exact_spans *spans, struct ear_thread *thread,
                                         uint32_t site, uintptr_t address)
{
    size_t briefs = spans->brief_count < EXACT_BRIEF_SPANS ? spans->brief_count : EXACT_BRIEF_SPANS;
    const struct exact_span *known = search(spans->brief, briefs, address);
    if (known || (known = search(spans->kept, spans->kept_count, address)))
        return known;

    struct ear_recent_object *recent = &thread->objects.recent[site % EAR_RECENT_OBJECTS];
    struct ear_span span = ear_span_at(thread, recent, address);
    if (!span.object && ear_note_deep_frame(thread, address))
        span = ear_span_at(thread, recent, address);
    bool is_large_block = recent->block.large && address - recent->block.start < recent->block.size;
    struct ear_thread *owner =
        span.is_small_block || is_large_block ? NULL : stack_owner_of(address);
    enum exact_block_kind kind =
        span.is_small_block                                                      ? EXACT_SMALL_BLOCK
        : is_large_block && !recent->extent && span.size < EAR_MAPPED_BLOCK_SIZE ? EXACT_LARGE_BLOCK
                                                                                 : EXACT_NO_BLOCK;
    bool is_kept = kind == EXACT_NO_BLOCK && spans->kept_count < EXACT_KEPT_SPANS &&
                   ear_span_still_holds(span, recent, owner);
    if (is_kept)
        spans->sources[spans->kept_count] = (struct exact_span_source){*recent, owner};
    struct exact_span *found = is_kept ? &spans->kept[spans->kept_count++]
                                       : &spans->brief[spans->brief_count++ % EXACT_BRIEF_SPANS];
    *found = (struct exact_span){span, exact_shift_of(&exact_machine.layout, span, owner, address),
                                 kind, is_kept};
    return found;
}

bool exact_kept_spans_hold(const struct exact_spans *spans)
{
    for (size_t index = 0; index < spans->kept_count; index++)
        if (!ear_span_still_holds(spans->kept[index].span, &spans->sources[index].recent,
                                  spans->sources[index].stack_owner))
            return false;
    return true;
}
