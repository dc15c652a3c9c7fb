/* SPDX-License-Identifier: MIT */
#include "runtime/objects/named_blocks.h"

#include <sys/syscall.h>

#include "runtime/definitions.h"
#include "runtime/machine.h"
#include "runtime/memory.h"
#include "runtime/run.h"
#include "runtime/table.h"

/* Past these, blocks go unnamed. */
#define MAX_BLOCKS 65536
#define MAX_NAMES 65536

/* A block that is given back stays, without a name, for the next one at its place. */
struct slot {
    struct ear_named_block block;
    /* Of the heap block or mapping that holds it, which takes the name along when it is freed. */
    uint64_t host;
};

_Atomic size_t ear_named_block_count;
static struct slot *_Atomic slots; /* in order of address */
static _Atomic uint64_t version;   /* odd while they change */

static uint64_t host_of(uintptr_t address)
{
    struct ear_found_block host = ear_find_block(address);
    return host.start ^ host.size << 32 ^ (host.large ? host.large->serial : 0);
}

static struct ear_name *name_for(const struct ear_receiver *call, const char *text)
{
    static _Atomic uint32_t name_count;
    struct ear_key key = {call, 0xcbf29ce484222325, 0};
    for (; text[key.second]; key.second++)
        key.first = (key.first ^ (unsigned char)text[key.second]) * 0x100000001b3; /* FNV-1a */
    struct kept {
        struct ear_entry entry;
        struct ear_name name;
    } *kept = (struct kept *)ear_table_find(key);
    if (kept)
        return &kept->name;
    if (name_count >= MAX_NAMES || !(kept = ear_allocate(sizeof *kept)))
        return NULL;
    name_count++;
    kept->entry.key = key;
    kept->name.name = ear_copy_text(text);
    kept->name.file = ear_copy_text(ear_text_of(call, call->place.file));
    kept->name.line = call->place.line;
    ear_table_add(&kept->entry);
    return &kept->name;
}

static uint64_t settled_version(void)
{
    uint64_t seen;
    while ((seen = version) % 2)
        ear_syscall(SYS_sched_yield, 0, 0, 0, 0, 0);
    return seen;
}

static size_t first_ending_after(uintptr_t address, size_t count)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (slots[middle].block.end <= address)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static void replace_overlapping(struct slot new)
{
    struct slot *all = slots;
    size_t count = ear_named_block_count, first = first_ending_after(new.block.start, count);
    size_t end = first;
    while (end < count && all[end].block.start < new.block.end)
        end++;
    if (end == first && (!new.block.name || count == MAX_BLOCKS))
        return;
    for (size_t index = count; end == first && index > first; index--)
        all[index] = all[index - 1];
    for (size_t index = end; end > first + 1 && index < count; index++)
        all[first + 1 + index - end] = all[index];
    all[first] = new;
    ear_named_block_count = count + 1 - (end - first);
}

void ear_name_block(const struct ear_receiver *call, const struct ear_block_naming *naming)
{
    uintptr_t start = naming->start, end = start + naming->size;
    if (!start || end <= start ||
        !ear_map_once((void *_Atomic *)&slots, MAX_BLOCKS * sizeof *slots))
        return;
    const char *text = naming->name;
    struct slot new = {{start, end, text && *text ? name_for(call, text) : NULL}, host_of(start)};
    uint64_t seen;
    do
        seen = settled_version();
    while (!atomic_compare_exchange_weak(&version, &seen, seen + 1));
    replace_overlapping(new);
    version++;
}

struct ear_named_block ear_find_named_block(uintptr_t address)
{
    struct slot found;
    uint64_t seen;
    do {
        seen = settled_version();
        size_t count = ear_named_block_count, next = first_ending_after(address, count);
        if (next < count && slots[next].block.start <= address)
            found = slots[next];
        else
            found = (struct slot){{next ? slots[next - 1].block.end : 0,
                                   next < count ? slots[next].block.start : UINTPTR_MAX, NULL},
                                  0};
        atomic_thread_fence(memory_order_acquire);
    } while (version != seen);
    if (found.block.name && found.host != host_of(found.block.start))
        found.block.name = NULL;
    return found.block;
}
