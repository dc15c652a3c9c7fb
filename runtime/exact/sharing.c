/* SPDX-License-Identifier: MIT */
#include "runtime/exact/sharing.h"

#include "runtime/memory.h"
#include "runtime/row_writer.h"

#define MAX_VISITORS 16384

/* An object's conflicts, or two threads' lines in it. */
struct tally {
    struct ear_entry entry; /* by its list, the object, and both threads */
    struct tally *next;
    uint64_t counts[2];
};

/* The lock guards all that follows it. */
static exact_lock lock;
static uint64_t generation; /* a forked child must not find its parent's tallies */
static struct tally *conflicts, *pairs;
static struct visitor {
    const struct exact_visit *visit;
    uint32_t thread;
    uint64_t written, touched; /* lines of the object at hand */
} visitors[MAX_VISITORS];
static size_t visitor_count;

static void add_to_tally(struct tally **list, uint32_t object, uint64_t threads, uint64_t first,
                         uint64_t second)
{
    if (!first && !second)
        return;
    struct ear_key key = {list, generation << 32 | object, threads};
    struct tally *tally = (struct tally *)ear_table_find(key);
    if (!tally) {
        if (!(tally = ear_allocate(sizeof *tally)))
            return;
        *tally = (struct tally){{NULL, key}, *list, {0, 0}};
        ear_table_add(&tally->entry);
        *list = tally;
    }
    tally->counts[0] += first;
    tally->counts[1] += second;
}

static uint64_t bits_in(uint64_t mask)
{
    return (uint64_t)__builtin_popcountll(mask);
}

uint64_t exact_parts_between(uint64_t line, uintptr_t start, uintptr_t end)
{
    unsigned bits = exact_machine.line_bits;
    uintptr_t low = line << bits, high = low + ((uintptr_t)1 << bits);
    uint64_t first = start > low ? (start - low) * 64 >> bits : 0;
    uint64_t last = end < high ? ((end - low) * 64 - 1) >> bits : 63;
    return (UINT64_MAX << first) & (UINT64_MAX >> (63 - last));
}

/* Returns the lines that several of them have touched. */
static uint64_t gather_visitors(const struct exact_page *page, uint64_t first, uint64_t last)
{
    uint64_t touched = 0, shared = 0;
    visitor_count = 0;
    for (struct exact_model *model = exact_first_model(); model && visitor_count < MAX_VISITORS;
         model = model->next) {
        const struct exact_visit *visit = exact_find_visit(&model->visits, page->number);
        if (!visit)
            continue;
        const struct exact_writes *writes = exact_writes_of(visit, page->number);
        uint64_t written = writes->earlier | writes->unmerged, own = written;
        for (uint64_t line = first; visit->width && line <= last; line++)
            own |= (uint64_t)(exact_elements_of(visit, line % EXACT_PAGE_LINES) != 0)
                   << line % EXACT_PAGE_LINES;
        if (own)
            visitors[visitor_count++] = (struct visitor){visit, model->thread_id, written, 0};
        shared |= touched & own;
        touched |= own;
    }
    return shared;
}

static void count_conflicts(struct ear_span span, uint64_t shared)
{
    uint64_t elements = 0, lines = 0, end = span.start + span.size;
    unsigned bits = exact_machine.line_bits;
    for (uint64_t line = span.start >> bits; line <= (end - 1) >> bits; line++) {
        unsigned index = line % EXACT_PAGE_LINES;
        if (!(shared >> index & 1))
            continue;
        uint64_t own_part = exact_to_planes(exact_parts_between(line, span.start, end)), all = 0;
        for (struct visitor *visitor = visitors; visitor < visitors + visitor_count; visitor++) {
            uint64_t read = exact_elements_of(visitor->visit, index) & own_part;
            elements += bits_in(read & all);
            lines += read && all;
            all |= read;
            visitor->touched |= (uint64_t)(read || (visitor->written >> index & 1)) << index;
        }
    }
    add_to_tally(&conflicts, span.object, 0, elements, lines);
}

/* Returns the lines that it counted: one that holds several objects goes to the first. */
static uint64_t count_pairs(uint32_t object, uint64_t lines)
{
    uint64_t counted = 0;
    for (struct visitor *one = visitors; one < visitors + visitor_count; one++) {
        for (const struct visitor *other = one + 1;
             (one->touched & lines) && other < visitors + visitor_count; other++) {
            uint64_t both = one->touched & other->touched & lines;
            uint64_t low = one->thread < other->thread ? one->thread : other->thread;
            add_to_tally(&pairs, object, low << 32 | (one->thread ^ other->thread ^ low),
                         bits_in(both), bits_in(both & (one->written | other->written)));
            counted |= both;
        }
        one->touched = 0;
    }
    return counted;
}

/* The bytes from `start` on, before `end`, that belong to the same object. */
static struct ear_span object_from(struct ear_thread *thread, uintptr_t start, uintptr_t end)
{
    struct ear_recent_object recent = {0};
    struct ear_span span = ear_span_at(thread, &recent, start), next = span;
    uintptr_t reached = start;
    while (next.object == span.object && (reached = next.start + next.size) < end)
        next = ear_span_at(thread, &recent, reached);
    return (struct ear_span){start, (reached < end ? reached : end) - start, span.object, false};
}

void exact_count_sharing(struct ear_thread *thread, const struct exact_page *page, uintptr_t start,
                         uintptr_t end)
{
    if (!page->has_several_visitors || !exact_take_lock(&lock))
        return;
    unsigned bits = exact_machine.line_bits;
    uint64_t shared = gather_visitors(page, start >> bits, (end - 1) >> bits), uncounted = shared;
    while (start < end) {
        if (!(shared >> (start >> bits) % EXACT_PAGE_LINES & 1)) {
            start = ((start >> bits) + 1) << bits;
            continue;
        }
        struct ear_span span = object_from(thread, start, end);
        count_conflicts(span, shared);
        uncounted &= ~count_pairs(span.object, span.object || span.size >> bits ? uncounted : 0);
        start += span.size;
    }
    exact_unlock(&lock);
}

bool exact_write_sharing(struct ear_encoder *encoder)
{
    /* A row for no object says that conflicts were counted, even if there are none. */
    bool is_written = EAR_ADD_ROW(encoder, EAR_TABLE_CONFLICTS, EAR_NUMBER(OBJECT, 0),
                                  EAR_NUMBER(CONFLICTS, 0), EAR_NUMBER(LINE_CONFLICTS, 0));
    for (const struct tally *tally = conflicts; tally && is_written; tally = tally->next)
        is_written = EAR_ADD_ROW(
            encoder, EAR_TABLE_CONFLICTS, EAR_NUMBER(OBJECT, (uint32_t)tally->entry.key.first),
            EAR_NUMBER(CONFLICTS, tally->counts[0]), EAR_NUMBER(LINE_CONFLICTS, tally->counts[1]));
    for (const struct tally *tally = pairs; tally && is_written; tally = tally->next)
        is_written = EAR_ADD_ROW(
            encoder, EAR_TABLE_SHARING, EAR_NUMBER(OBJECT, (uint32_t)tally->entry.key.first),
            EAR_NUMBER(THREAD, tally->entry.key.second >> 32),
            EAR_NUMBER(OTHER_THREAD, (uint32_t)tally->entry.key.second),
            EAR_NUMBER(LINES, tally->counts[0]), EAR_NUMBER(WRITTEN_LINES, tally->counts[1]));
    return is_written && ear_end_rows(encoder);
}

void exact_forget_sharing(void)
{
    conflicts = pairs = NULL;
    generation++;
    exact_unlock(&lock);
}
