/* SPDX-License-Identifier: MIT */
#include "runtime/objects/owners.h"

#include "runtime/memory.h"
#include "runtime/table.h"
#include "runtime/thread.h"

void ear_note_new_block(struct ear_large_block *block)
{
    uint64_t serial = ++ear_state()->large_blocks;
    block->serial = (uint32_t)serial;
    if (ear_this_thread)
        ear_this_thread->objects.new_blocks.items[serial % EAR_NEW_BLOCKS] = block;
}

static const char *joined(const char *first, const char *second)
{
    struct ear_spelling text = {0};
    ear_spell(&text, first, SIZE_MAX);
    ear_spell(&text, second, SIZE_MAX);
    return ear_copy_text(text.letters);
}

/* Returns a receiver's number, or 0. */
static uint32_t name_of_member(uint32_t owner_number, const char *member)
{
    const struct ear_name *owner = ear_find_receiver(owner_number);
    if (!owner || !*member)
        return owner_number;
    struct ear_key key = {owner, (uintptr_t)member, 0};
    struct kept {
        struct ear_entry entry;
        struct ear_name name;
        uint32_t number;
    } *kept = (struct kept *)ear_table_find(key);
    if (kept || !(kept = ear_allocate(sizeof *kept)))
        return kept ? kept->number : 0;
    kept->entry.key = key;
    kept->name.name = joined(owner->name, member);
    kept->name.member = owner->member ? joined(owner->member, member) : NULL;
    kept->name.file = ear_copy_text(owner->file);
    kept->name.line = owner->line;
    kept->name.is_final = owner->is_final;
    kept->number = ear_add_receiver(&kept->name);
    ear_table_add(&kept->entry);
    return kept->number;
}

/* The pointer may be null, or the call may have freed the object. */
static bool is_readable(const struct ear_thread *thread, uintptr_t object, size_t size)
{
    uintptr_t frame = (uintptr_t)&size, high = thread->objects.stack_high;
    struct ear_found_block block = ear_find_block(object);
    if (block.size)
        return ear_block_memory(block) == EAR_MEMORY_HEAP &&
               object + size <= block.start + block.size;
    if (frame >= thread->objects.stack_low && object > frame && object < high)
        return high - object >= size;
    for (struct ear_loaded_module *module = ear_first_module(); module; module = module->next) {
        const struct ear_variable *variable = ear_find_variable(&module->globals, object);
        if (variable)
            return object + size <= variable->start + variable->size;
    }
    return false;
}

static bool points_into(const uintptr_t *words, size_t count, const struct ear_large_block *block)
{
    uintptr_t start = block->start, size = block->size;
    while (count > 0 && words[count - 1] - start >= size)
        count--;
    return count > 0;
}

void ear_claim_blocks(struct ear_thread *thread, const struct ear_receiver *owner, uintptr_t object,
                      uint64_t since)
{
    uint64_t last = ear_state()->large_blocks;
    ear_note_stack_depth(&thread->objects, (uintptr_t)&last);
    for (uint64_t serial = last; serial > since && last - serial < EAR_NEW_BLOCKS; serial--) {
        struct ear_large_block *block = thread->objects.new_blocks.items[serial % EAR_NEW_BLOCKS];
        if (!block || !block->size || block->serial != (uint32_t)serial)
            continue;
        const struct ear_name *name = ear_find_receiver(block->tag >> EAR_RECEIVER_SHIFT);
        if ((name && !name->member) || object % sizeof(uintptr_t) != 0 ||
            !is_readable(thread, object, owner->size) ||
            !points_into((const uintptr_t *)object, owner->size / sizeof(uintptr_t), block))
            continue;
        uint32_t number =
            name_of_member(owner->place.id >> EAR_RECEIVER_SHIFT, name ? name->member : "");
        if (number)
            block->tag = (block->tag & EAR_TAG_RUNTIME_BITS) | number << EAR_RECEIVER_SHIFT;
    }
}
