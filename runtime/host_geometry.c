/* SPDX-License-Identifier: MIT */
/* The part of geometry.h that asks this machine, and writes to the trace. */
#include "runtime/geometry.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "runtime/definitions.h"
#include "runtime/machine.h"
#include "runtime/text_file.h"

#define MAX_CACHE_INDEX 8
#define CACHE_FACT "/sys/devices/system/cpu/cpu%lu/cache/index%u/%s"

static struct ear_line read_cache_fact(unsigned index, const char *name)
{
    return ear_first_line(CACHE_FACT, 0ul, index, name);
}

static uint64_t read_cache_number(unsigned index, const char *name)
{
    struct ear_line fact = read_cache_fact(index, name);
    const char *text = fact.text;
    return ear_take_size(&text);
}

/* The kernel's index of this data cache, or MAX_CACHE_INDEX. */
static unsigned index_of_cache(enum ear_store store)
{
    unsigned index = 0;
    while (index < MAX_CACHE_INDEX && (read_cache_number(index, "level") != store - EAR_L1 + 1u ||
                                       read_cache_fact(index, "type").text[0] == 'I'))
        index++;
    return index;
}

void ear_add_machine_geometry(struct ear_geometry *geometry)
{
    geometry->line = geometry->line ? geometry->line : EAR_LINE_SIZE;
    geometry->page = geometry->page ? geometry->page : (uint64_t)getpagesize();
    for (enum ear_store store = EAR_L1; store <= EAR_L3; store++) {
        unsigned index = index_of_cache(store);
        ear_add_shape(
            geometry, store,
            (struct ear_shape){read_cache_number(index, "size"),
                               (uint32_t)read_cache_number(index, "ways_of_associativity")});
    }
    for (enum ear_store store = EAR_TLB; store <= EAR_STLB; store++) {
        struct ear_tlb_shape tlb = ear_machine_tlb(store - EAR_TLB + 1u);
        ear_add_shape(geometry, store, (struct ear_shape){tlb.entries, tlb.ways});
    }
}

unsigned ear_last_level_count(void)
{
    struct ear_line map = read_cache_fact(index_of_cache(EAR_L3), "shared_cpu_map");
    long sharers = 0, processors = sysconf(_SC_NPROCESSORS_ONLN);
    for (char *word = map.text; isxdigit((unsigned char)*word); word += *word == ',')
        sharers += __builtin_popcountl(strtoul(word, &word, 16));
    return sharers > 0 && processors > sharers ? (unsigned)(processors / sharers) : 1;
}

void ear_define_geometry(const struct ear_geometry *geometry)
{
    ear_define_info("cache", ear_geometry_text(geometry).text);
}

void ear_define_last_levels(void)
{
    unsigned index = index_of_cache(EAR_L3);
    long cores = sysconf(_SC_NPROCESSORS_CONF);
    char text[4096];
    size_t used = 0;
    for (unsigned long core = 0; (long)core < cores && used < sizeof text; core++) {
        struct ear_line sharers = ear_first_line(CACHE_FACT, core, index, "shared_cpu_list");
        if (sharers.text[0] && strtoul(sharers.text, NULL, 10) == core)
            used += (size_t)snprintf(text + used, sizeof text - used, ";%s", sharers.text);
    }
    if (used > 0 && used < sizeof text)
        ear_define_info("last_level_cores", text + 1);
}
