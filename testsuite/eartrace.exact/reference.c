/* SPDX-License-Identifier: GPL-3.0-or-later */
/* reference SEED THREADS LINE PAGE, then the entries and ways of L1, L2, L3, TLB and STLB.

   The plainest model of what walk.c does. It prints Tcl lists: the counts of each source line, the
   conflicts, the lines that each pair of threads shares, and each thread's accesses to each line in
   each epoch where that was contended. */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static void access_bytes(int site, uintptr_t address, size_t size, size_t element, bool is_store);
static void fill(int site, uintptr_t address, size_t size);
static size_t epoch;

#define ACCESS(type, address, is_store)                                                            \
    access_bytes(__LINE__, address, sizeof(type), sizeof(type) > 8 ? 4 : sizeof(type), is_store)
#define FILL(address, size) fill(__LINE__, address, size)
#define BARRIER() epoch++
#include "walk.h"

enum {
    L1,
    L2,
    L3,
    TLB,
    STLB,
    STORES,
    SITES = 200,
    THREADS = 4,
    EPOCHS = PHASES / PHASES_PER_EPOCH
};

static struct store {
    size_t sets, ways;
    struct entry {
        uint64_t key, last_use, used;
        int site;
    } * entries;
} stores[STORES];

static struct site {
    uint64_t accesses, misses[STORES], used_parts;
} sites[SITES];

static struct line {
    uint64_t elements;
    uint64_t counts[EPOCHS][2];
} * lines[THREADS];

static size_t line_size, page_size, thread, thread_count;
static uint64_t now;

static void evict(struct entry *entry)
{
    sites[entry->site].used_parts += (uint64_t)__builtin_popcountll(entry->used);
    *entry = (struct entry){0};
}

/* Sets `found` to the key's entry, and returns whether it was there. */
static bool touch(int level, uint64_t key, int site, struct entry **found)
{
    struct store *store = &stores[level];
    struct entry *set = store->entries + key % store->sets * store->ways, *oldest = set;
    for (*found = set; *found < set + store->ways; ++*found) {
        if ((*found)->key == key) {
            (*found)->last_use = ++now;
            return true;
        }
        if ((*found)->last_use < oldest->last_use)
            oldest = *found;
    }
    evict(oldest);
    *oldest = (struct entry){key, ++now, 0, site};
    *found = oldest;
    sites[site].misses[level]++;
    return false;
}

static void access_line(int site, uintptr_t address, size_t size, size_t element, uintptr_t origin,
                        bool is_store)
{
    struct entry *first_level, *other;
    if (!touch(TLB, address / page_size, site, &other))
        touch(STLB, address / page_size, site, &other);
    if (!touch(L1, address / line_size, site, &first_level) &&
        !touch(L2, address / line_size, site, &other))
        touch(L3, address / line_size, site, &other);

    struct line *line = &lines[thread][(address - ARENA) / line_size];
    line->counts[epoch][is_store]++;
    for (uintptr_t byte = address; byte < address + size; byte++) {
        uint64_t parts = (uint64_t)(line_size < 64 ? 3 : 1) << byte % line_size * 64 / line_size;
        first_level->used |= parts;

        if (!is_store && (byte - origin) % element == 0)
            line->elements |= parts & -parts;
    }
}

static size_t in_line(uintptr_t address, uintptr_t end)
{
    size_t room = line_size - address % line_size;
    return end - address < room ? end - address : room;
}

static void access_bytes(int site, uintptr_t address, size_t size, size_t element, bool is_store)
{
    sites[site].accesses++;
    for (uintptr_t next = address, end = address + size; next < end; next += in_line(next, end))
        access_line(site, next, in_line(next, end), element, address, is_store);
}

static void fill(int site, uintptr_t address, size_t size)
{
    for (uintptr_t next = address, end = address + size; next < end; next += in_line(next, end))
        access_bytes(site, next, in_line(next, end), 1, true);
}

static void print_sites(void)
{
    printf("sites {");
    for (int index = 1; index < SITES; index++) {
        const struct site *site = &sites[index];
        if (!site->accesses)
            continue;
        printf("walk.h:%d {accesses %" PRIu64 " l1_misses %" PRIu64 " l2_misses %" PRIu64
               " llc_misses %" PRIu64 " tlb_misses %" PRIu64 " page_walks %" PRIu64
               " line_use %f} ",
               index, site->accesses, site->misses[L1], site->misses[L2], site->misses[L3],
               site->misses[TLB], site->misses[STLB],
               100.0 * (double)site->used_parts / 64 / (double)site->misses[L1]);
    }
    puts("}");
}

static void print_conflicts(void)
{
    uint64_t elements = 0, whole_lines = 0;
    for (size_t line = 0; line < ARENA_SIZE / line_size; line++) {
        uint64_t earlier = 0;
        for (size_t reader = 0; reader < thread_count; reader++) {
            uint64_t own = lines[reader][line].elements;
            elements += (uint64_t)__builtin_popcountll(own & earlier);
            whole_lines += own && earlier;
            earlier |= own;
        }
    }
    printf("conflicts {%" PRIu64 " %" PRIu64 "}\n", elements, whole_lines);
}

/* These give 1 for read, plus 2 for written. */
static unsigned kinds_in(size_t user, size_t line, size_t when)
{
    const struct line *own = &lines[user][line];
    return (own->counts[when][0] ? 1u : 0) | (own->counts[when][1] ? 2u : 0);
}

/* An element belongs to the line where it starts. */
static unsigned kinds_in_run(size_t user, size_t line)
{
    unsigned kinds = lines[user][line].elements != 0;
    for (size_t when = 0; when < EPOCHS; when++)
        kinds |= kinds_in(user, line, when) & 2;
    return kinds;
}

static void print_pairs(void)
{
    printf("pairs {");
    for (size_t one = 0; one < thread_count; one++)
        for (size_t other = one + 1; other < thread_count; other++) {
            uint64_t shared = 0, written = 0;
            for (size_t line = 0; line < ARENA_SIZE / line_size; line++) {
                unsigned own = kinds_in_run(one, line),
                         theirs = own ? kinds_in_run(other, line) : 0;
                shared += theirs != 0;
                written += theirs && (own | theirs) >= 2;
            }
            printf("{%zu %zu %" PRIu64 " %" PRIu64 "} ", one, other, shared, written);
        }
    puts("}");
}

static void print_contended(size_t line, size_t when)
{
    size_t users = 0, kinds = 0;
    for (size_t user = 0; user < thread_count; user++) {
        users += kinds_in(user, line, when) != 0;
        kinds |= kinds_in(user, line, when);
    }
    for (size_t user = 0; users > 1 && kinds >= 2 && user < thread_count; user++)
        for (unsigned kind = 0; kind < 2; kind++)
            printf("{%#zx %zu %zu %s} %" PRIu64 " ", ARENA + line * line_size, when + 1, user,
                   kind ? "store" : "load", lines[user][line].counts[when][kind]);
}

int main(int argc, char **argv)
{
    size_t numbers[4 + 2 * STORES] = {0};
    for (int index = 1; index < argc && index <= 4 + 2 * STORES; index++)
        numbers[index - 1] = strtoul(argv[index], NULL, 10);
    thread_count = numbers[1];
    line_size = numbers[2];
    page_size = numbers[3];
    if (argc != 5 + 2 * STORES || thread_count > THREADS)
        return EXIT_FAILURE;

    for (thread = 0; thread < thread_count; thread++) {
        for (int level = 0; level < STORES; level++) {
            size_t entries = numbers[4 + 2 * level], ways = numbers[5 + 2 * level];
            free(stores[level].entries);
            stores[level] =
                (struct store){entries / ways, ways, calloc(entries, sizeof(struct entry))};
        }
        lines[thread] = calloc(ARENA_SIZE / line_size, sizeof(struct line));
        epoch = 0;
        walk(numbers[0] * 100 + thread);
        for (size_t index = 0; index < stores[L1].sets * stores[L1].ways; index++)
            evict(&stores[L1].entries[index]);
    }
    print_sites();
    print_conflicts();
    print_pairs();
    printf("contention {");
    for (size_t line = 0; thread_count > 1 && line < ARENA_SIZE / line_size; line++)
        for (size_t when = 0; when < EPOCHS; when++)
            print_contended(line, when);
    puts("}");
}
