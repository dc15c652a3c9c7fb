/* SPDX-License-Identifier: MIT */
#include "runtime/objects/objects.h"

#include <sys/resource.h>
#include <sys/syscall.h>

#include "runtime/definitions.h"
#include "runtime/machine.h"
#include "runtime/memory.h"
#include "runtime/table.h"
#include "runtime/thread.h"

/* Of one name's sampled blocks, how many are listed in the trace, and how many have an extent. */
#define LISTED_SMALL_BLOCKS 64
#define LISTED_LARGE_BLOCKS 1024
#define FINAL_EXTENTS 16
#define PROVISIONAL_EXTENTS 256

/* Within this of the stack pointer, the stack is the likeliest owner. */
#define NEAR_FRAMES (1u << 16)
/* What glibc gives a thread where stacks are unlimited. */
#define DEFAULT_STACK_SIZE (2u << 20)

#define SMALLEST_ALIGNMENT 8u

/* A large block that is followed to its end. A wrapper may fill a block before its caller names it,
   so one whose name is not final gets an object id of its own, which is defined again with each
   new name. Readers join objects by name and origin. */
struct ear_extent {
    struct ear_extent *next;
    struct ear_found_block block; /* with the tag that it was last defined under */
    uint32_t object;
    uint64_t first_ticks;
};

extern void *__libc_stack_end; // NOLINT(bugprone-reserved-identifier,cert-dcl*): glibc's

static _Atomic uint32_t object_count;
static struct ear_extent *_Atomic extents;

static uint32_t new_object_id(void)
{
    return atomic_fetch_add(&object_count, 1) + 1;
}

static void define_object(uint32_t id, const struct ear_name *name, enum ear_memory memory,
                          uint32_t module, size_t size)
{
    EAR_DEFINE(EAR_TABLE_OBJECTS, EAR_NUMBER(ID, id), EAR_TEXT(NAME, name->name),
               EAR_TEXT(FILE, name->file), EAR_NUMBER(LINE, name->line), EAR_NUMBER(MEMORY, memory),
               EAR_NUMBER(MODULE, module), EAR_NUMBER(SIZE, size));
}

static void define_block(uint32_t object, uintptr_t start, size_t size, uint64_t first,
                         uint64_t last)
{
    EAR_DEFINE(EAR_TABLE_BLOCKS, EAR_NUMBER(OBJECT, object), EAR_NUMBER(ADDRESS, start),
               EAR_NUMBER(SIZE, size), EAR_NUMBER(TIME, first), EAR_NUMBER(END_TIME, last));
}

uint32_t ear_object_named(struct ear_name *name, enum ear_memory memory, uint32_t module,
                          size_t size)
{
    uint32_t id = name->object;
    if (id && size <= name->size)
        return id;
    uint32_t defined = id ? id : new_object_id();
    name->size = size;
    define_object(defined, name, memory, module, size);
    atomic_compare_exchange_strong(&name->object, &id, defined);
    return name->object;
}

/* The same, listing the block too if it is among the name's first few. */
static uint32_t object_with_block(struct ear_name *name, enum ear_memory memory, uint32_t module,
                                  uintptr_t start, size_t size)
{
    uint32_t object = ear_object_named(name, memory, module, size);
    struct ear_key key = {name, start, size};
    if (name->listed_blocks >=
            (size < EAR_SMALL_LIMIT ? LISTED_SMALL_BLOCKS : LISTED_LARGE_BLOCKS) ||
        ear_table_find(key))
        return object;
    struct ear_entry *listed = ear_allocate(sizeof *listed);
    if (listed) {
        listed->key = key;
        ear_table_add(listed);
        name->listed_blocks++;
        define_block(object, start, size, memory == EAR_MEMORY_HEAP ? ear_ticks() : 0, 0);
    }
    return object;
}

static struct ear_name *name_of(struct ear_found_block block)
{
    static struct ear_name heap = {.name = "unnamed heap", .file = ""},
                           mapped = {.name = "unnamed mapping", .file = ""},
                           shared = {.name = "unnamed shared mapping", .file = ""};
    struct ear_name *name = ear_find_receiver(block.tag >> EAR_RECEIVER_SHIFT);
    enum ear_memory memory = ear_block_memory(block);
    return name                          ? name
           : memory == EAR_MEMORY_HEAP   ? &heap
           : memory == EAR_MEMORY_MAPPED ? &mapped
                                         : &shared;
}

static void rename_extent(struct ear_extent *extent, uint32_t tag)
{
    if (extent->block.tag == tag || name_of(extent->block)->is_final)
        return;
    extent->block.tag = tag;
    define_object(extent->object, name_of(extent->block), ear_block_memory(extent->block), 0,
                  extent->block.size);
}

static struct ear_extent *new_extent(struct ear_found_block block)
{
    struct ear_extent *extent = ear_allocate(sizeof *extent), *first = NULL;
    if (!extent)
        return NULL;
    uint64_t birth = block.large->birth_ticks;
    struct ear_name *name = name_of(block);
    uint32_t object = name->is_final
                          ? ear_object_named(name, ear_block_memory(block), 0, block.size)
                          : new_object_id();
    *extent = (struct ear_extent){NULL, block, object, birth ? birth : ear_ticks()};
    if (!name->is_final)
        define_object(object, name, ear_block_memory(block), 0, block.size);
    if (!atomic_compare_exchange_strong(&block.large->extent, &first, extent))
        return first;
    define_block(extent->object, block.start, block.size, extent->first_ticks, 0);
    EAR_PUSH(&extents, extent);
    return extent;
}

static uint32_t object_of_block(struct ear_found_block block)
{
    struct ear_extent *extent = block.large ? block.large->extent : NULL;
    if (!extent) {
        struct ear_name *name = name_of(block);
        if (block.large && name->extents < (name->is_final ? FINAL_EXTENTS : PROVISIONAL_EXTENTS)) {
            name->extents++;
            extent = new_extent(block);
        }
        if (!extent)
            return object_with_block(name, ear_block_memory(block), 0, block.start, block.size);
    }
    rename_extent(extent, block.tag);
    return extent->object;
}

void *ear_begin_block(void *block, size_t size, enum ear_memory memory, uint32_t receiver)
{
    receiver = receiver ? receiver : ear_state()->container;
    uint32_t *tag =
        block && ear_is_tracing() ? ear_add_block((uintptr_t)block, size, memory, receiver) : NULL;
    if (tag)
        ear_offer_block(block, tag);
    if (tag && size >= EAR_SMALL_LIMIT)
        ear_note_new_block(
            (struct ear_large_block *)((char *)tag - offsetof(struct ear_large_block, tag)));
    return block;
}

void ear_end_block(struct ear_found_block block)
{
    struct ear_extent *extent = block.large ? block.large->extent : NULL;
    if (extent) {
        block.large->extent = NULL;
        rename_extent(extent, block.tag);
        define_block(extent->object, block.start, block.size, extent->first_ticks, ear_ticks());
    }
    ear_remove_block(block);
}

void ear_finish_objects(void)
{
    for (struct ear_extent *extent = extents; extent; extent = extent->next)
        if (extent->block.large->extent == extent)
            rename_extent(extent, ear_read_tag(&extent->block.large->tag));
}

static bool still_holds(const struct ear_recent_object *recent, uintptr_t address)
{
    const struct ear_found_block *block = &recent->block;
    if (address - block->start >= block->size)
        return false;
    if (!block->large)
        return recent->module->is_loaded;
    return block->large->size == block->size && block->large->start == block->start &&
           ear_read_tag(&block->large->tag) == block->tag && block->large->extent == recent->extent;
}

static struct ear_span span_of(const struct ear_recent_object *recent)
{
    return (struct ear_span){recent->block.start, recent->block.size, recent->object, false};
}

/* For an address in no heap block. A small one could be anywhere in its zone, but a large one
   cannot lie between two addresses that near. */
static struct ear_span span_among_blocks(uintptr_t address, uintptr_t mapping, uint32_t object)
{
    uintptr_t low = address & -(uintptr_t)EAR_SMALL_LIMIT;
    bool is_clear = !ear_small_tag(address) && ear_find_block(low).start == mapping &&
                    ear_find_block(low + EAR_SMALL_LIMIT - 1).start == mapping;
    size_t size = is_clear ? EAR_SMALL_LIMIT : SMALLEST_ALIGNMENT;
    return (struct ear_span){address & -size, size, object, false};
}

static struct ear_span span_of_mapping(uintptr_t address, struct ear_found_block mapping,
                                       uint32_t object)
{
    struct ear_range clear = ear_range_without_starts(address);
    uintptr_t end = mapping.start + mapping.size;
    clear.start = clear.start > mapping.start ? clear.start : mapping.start;
    clear.end = clear.end < end ? clear.end : end;
    if (clear.start >= clear.end || ear_find_block(clear.start).start != mapping.start)
        return span_among_blocks(address, mapping.start, object);
    return (struct ear_span){clear.start, clear.end - clear.start, object, false};
}

/* Mappings are not remembered, since an allocator may carve blocks from them. */
static struct ear_span span_of_heap(struct ear_recent_object *recent, uintptr_t address)
{
    struct ear_found_block block = ear_find_block(address);
    uint32_t object = block.size ? object_of_block(block) : 0;
    if (ear_block_memory(block) != EAR_MEMORY_HEAP)
        return span_of_mapping(address, block, object);
    if (block.large)
        *recent = (struct ear_recent_object){block, block.large->extent, NULL, object};
    return (struct ear_span){block.start, block.size, object, !block.large};
}

static struct ear_span remember(struct ear_recent_object *recent, struct ear_loaded_module *module,
                                struct ear_variable *variable, enum ear_memory memory,
                                uintptr_t start)
{
    uint32_t object = object_with_block(&variable->name, memory, module->id, start, variable->size);
    *recent =
        (struct ear_recent_object){{.start = start, .size = variable->size}, NULL, module, object};
    return span_of(recent);
}

/* A library's variable can lie in the executable, so each module is asked. */
static struct ear_span span_of_variable(const struct ear_thread *thread,
                                        struct ear_recent_object *recent, uintptr_t address)
{
    uintptr_t thread_pointer = thread ? thread->objects.thread_pointer : 0;
    for (struct ear_loaded_module *module = ear_first_module(); module; module = module->next) {
        if (!module->globals.count && !module->thread_locals.count)
            continue;
        struct ear_variable *variable = ear_find_variable(&module->globals, address);
        if (variable)
            return remember(recent, module, variable, EAR_MEMORY_GLOBAL, variable->start);
        variable = ear_find_variable(&module->thread_locals, address - thread_pointer);
        if (variable)
            return remember(recent, module, variable, EAR_MEMORY_THREAD_LOCAL,
                            thread_pointer + variable->start);
    }
    return (struct ear_span){0};
}

static struct ear_span span_of_named(struct ear_named_block block, enum ear_memory memory)
{
    size_t size = block.end - block.start;
    return (struct ear_span){block.start, size,
                             object_with_block(block.name, memory, 0, block.start, size), false};
}

static struct ear_span within(struct ear_span span, struct ear_named_block gap)
{
    uintptr_t start = span.start > gap.start ? span.start : gap.start;
    uintptr_t end = span.start + span.size < gap.end ? span.start + span.size : gap.end;
    return (struct ear_span){start, end - start, span.object,
                             span.is_small_block && end - start == span.size};
}

/* Thread-local variables lie above a thread's frames. */
static struct ear_span span_of_stack(struct ear_thread *thread, uintptr_t address)
{
    struct ear_thread_objects *objects = &thread->objects;
    uintptr_t low = objects->stack_low, high = objects->stack_high;
    if (thread->life != EAR_THREAD_LIVE || address >= high || address < low)
        return (struct ear_span){0};

    for (struct ear_loaded_module *module = ear_first_module(); module; module = module->next) {
        uintptr_t variables = objects->thread_pointer + (uintptr_t)module->tls_offset;
        high = module->thread_locals.count && variables < high ? variables : high;
    }
    struct ear_named_block local = ear_find_local(&objects->locals, address);
    if (local.name)
        return span_of_named(local, EAR_MEMORY_STACK);
    bool is_frame = address < high;
    return within((struct ear_span){is_frame ? low : address, is_frame ? high - low : 1,
                                    ear_object_named(&objects->stack, EAR_MEMORY_STACK, 0, 0),
                                    false},
                  local);
}

void ear_note_stack(struct ear_thread *thread, bool is_main)
{
    struct ear_thread_objects *objects = &thread->objects;
    char digits[EAR_DECIMAL_SIZE];
    ear_spell(&objects->stack_name, "stack of thread ", SIZE_MAX);
    ear_spell(&objects->stack_name, ear_decimal(digits, thread->id), SIZE_MAX);
    objects->stack.name = objects->stack_name.letters;
    objects->stack.file = "";

    /* glibc puts a thread's control block at the top of its stack. */
    uintptr_t high = (uintptr_t)(is_main ? __libc_stack_end : ear_thread_pointer());
    struct rlimit limit = {0};
    ear_syscall(SYS_getrlimit, RLIMIT_STACK, (long)&limit, 0, 0, 0);
    objects->usual_stack_size =
        limit.rlim_cur < EAR_LARGEST_STACK ? limit.rlim_cur : DEFAULT_STACK_SIZE;
    objects->thread_pointer = (uintptr_t)ear_thread_pointer();
    objects->locals.may_be_unmapped = !is_main;
    objects->stack_low = high - (is_main ? objects->usual_stack_size : 0);
    objects->stack_high = high;
}

bool ear_note_deep_frame(struct ear_thread *thread, uintptr_t address)
{
    struct ear_thread_objects *objects = &thread->objects;
    if (address >= objects->stack_low || objects->stack_high - address > objects->usual_stack_size)
        return false;
    objects->stack_low = address;
    return true;
}

static struct ear_span span_of_memory(struct ear_thread *thread, struct ear_recent_object *recent,
                                      uintptr_t address)
{
    if (still_holds(recent, address))
        return span_of(recent);
    /* Before stacks, since thread-local variables lie in them. */
    struct ear_span span = span_of_variable(thread, recent, address);
    if (span.object)
        return span;
    bool is_in_own_frames = thread && address - (uintptr_t)&span < NEAR_FRAMES;
    if ((is_in_own_frames && (span = span_of_stack(thread, address)).object) ||
        (span = span_of_heap(recent, address)).object)
        return span;

    struct ear_loaded_module *module = ear_module_at(address);
    if (module)
        return (struct ear_span){
            address, 1, ear_object_named(&module->data, EAR_MEMORY_MODULE_DATA, module->id, 0),
            false};
    for (struct ear_thread *owner = ear_first_thread(); owner; owner = owner->next)
        if ((span = span_of_stack(owner, address)).object)
            return span;
    return span_among_blocks(address, 0, 0);
}

struct ear_span ear_span_at(struct ear_thread *thread, struct ear_recent_object *recent,
                            uintptr_t address)
{
    if (!atomic_load_explicit(&ear_named_block_count, memory_order_acquire))
        return span_of_memory(thread, recent, address);
    struct ear_named_block named = ear_find_named_block(address);
    return named.name ? span_of_named(named, EAR_MEMORY_HEAP)
                      : within(span_of_memory(thread, recent, address), named);
}

bool ear_span_still_holds(struct ear_span span, const struct ear_recent_object *recent,
                          struct ear_thread *stack_owner)
{
    struct ear_span now = still_holds(recent, span.start) ? span_of(recent)
                          : stack_owner                   ? span_of_stack(stack_owner, span.start)
                                                          : (struct ear_span){0};
    if (now.object && atomic_load_explicit(&ear_named_block_count, memory_order_acquire)) {
        struct ear_named_block named = ear_find_named_block(span.start);
        now = named.name ? span_of_named(named, EAR_MEMORY_HEAP) : within(now, named);
    }
    return now.object && now.object == span.object &&
           now.start + now.size >= span.start + span.size;
}

uint32_t ear_object_at(struct ear_thread *thread, uint32_t site, uintptr_t address)
{
    return ear_span_at(thread, &thread->objects.recent[site % EAR_RECENT_OBJECTS], address).object;
}

uint32_t ear_code_object_at(uintptr_t address)
{
    struct ear_loaded_module *module = ear_module_at(address);
    return module ? ear_object_named(&module->code, EAR_MEMORY_TEXT, module->id, 0) : 0;
}
