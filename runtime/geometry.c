/* SPDX-License-Identifier: MIT */
#include "runtime/geometry.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define KIB ((uint64_t)1 << 10)
#define MIB ((uint64_t)1 << 20)
#define GIB ((uint64_t)1 << 30)
#define MAX_WAYS 1024
#define SHORTEST_LINE 32
#define LONGEST_LINE 256

static const struct store_facts {
    const char *key;
    uint64_t largest;
    const char *limit;
    struct ear_shape common;
} facts[EAR_STORES] = {
    [EAR_L1] = {"L1", MIB, "L1 is at most 1M", {32 * KIB, 8}},
    [EAR_L2] = {"L2", 256 * MIB, "L2 is at most 256M", {MIB, 16}},
    [EAR_L3] = {"L3", 4 * GIB, "L3 is at most 4G", {32 * MIB, 16}},
    [EAR_TLB] = {"TLB", 4096, "TLB has at most 4096 entries", {64, 4}},
    [EAR_STLB] = {"STLB", MIB, "STLB has at most 1M entries", {1536, 12}},
};

static void skip_spaces(const char **text)
{
    *text += strspn(*text, " \t\r\n");
}

static bool take_word(const char **text, const char *word)
{
    skip_spaces(text);
    bool matches = strncasecmp(*text, word, strlen(word)) == 0;
    *text += matches ? strlen(word) : 0;
    return matches;
}

/* A number and a binary unit such as K, KB or KiB. 0 unless that makes a whole number. */
uint64_t ear_take_size(const char **text)
{
    static const char *const units[] = {"K", "M", "G"};
    skip_spaces(text);
    if (!isdigit((unsigned char)**text))
        return 0;
    char *end;
    uint64_t number = strtoull(*text, &end, 10);
    number = number < 8 * GIB ? number : 8 * GIB;
    uint64_t fraction = 0, scale = 1;
    for (bool has_point = *end == '.'; has_point && isdigit((unsigned char)*++end) && scale < MIB;
         scale *= 10)
        fraction = fraction * 10 + (uint64_t)(*end - '0');
    *text = end;
    unsigned bits = 0;
    for (unsigned unit = 0; !bits && unit < sizeof units / sizeof *units; unit++)
        bits = take_word(text, units[unit]) ? 10 * (unit + 1) : 0;
    if (bits)
        take_word(text, "i");
    take_word(text, "B");
    return (fraction << bits) % scale ? 0 : (number << bits) + (fraction << bits) / scale;
}

static const char *take_shape(const char **text, enum ear_store store, struct ear_shape *shape)
{
    uint64_t size = ear_take_size(text);
    bool has_ways = take_word(text, "/");
    uint64_t ways = has_ways ? ear_take_size(text) : 0;
    if (size == 0 || (has_ways && ways == 0))
        return "a size or a number of ways is missing, 0 or not whole";
    if (size > facts[store].largest)
        return facts[store].limit;
    *shape = (struct ear_shape){size, (uint32_t)ways};
    return ways > MAX_WAYS ? "a set has at most 1024 ways" : NULL;
}

static bool take_power_of_two(const char **text, uint64_t *value, uint64_t least, uint64_t most)
{
    *value = ear_take_size(text);
    return *value >= least && *value <= most && (*value & (*value - 1)) == 0;
}

static bool take_key(const char **text, const char *key)
{
    const char *rest = *text;
    bool matches = take_word(&rest, key) && take_word(&rest, "=");
    *text = matches ? rest : *text;
    return matches;
}

static const char *take_item(const char **text, struct ear_geometry *geometry)
{
    for (enum ear_store store = 0; store < EAR_STORES; store++)
        if (take_key(text, facts[store].key))
            return take_shape(text, store, &geometry->stores[store]);
    if (take_key(text, "line"))
        return take_power_of_two(text, &geometry->line, SHORTEST_LINE, LONGEST_LINE)
                   ? NULL
                   : "line is 32, 64, 128 or 256";
    if (take_key(text, "page"))
        return take_power_of_two(text, &geometry->page, 4 * KIB, GIB)
                   ? NULL
                   : "page is a power of two from 4K to 1G";
    return "a key is not one of L1, L2, L3, line, TLB, STLB and page";
}

const char *ear_parse_geometry(const char *text, struct ear_geometry *geometry)
{
    for (skip_spaces(&text); *text; skip_spaces(&text)) {
        const char *fault = take_item(&text, geometry);
        if (fault)
            return fault;
        if (!take_word(&text, ",") && *text)
            return "a value is not a number, or a comma is missing";
    }
    return NULL;
}

void ear_add_shape(struct ear_geometry *geometry, enum ear_store store, struct ear_shape other)
{
    struct ear_shape *shape = &geometry->stores[store];
    if (shape->ways || !other.size || !other.ways || other.ways > MAX_WAYS)
        return;
    shape->size = shape->size ? shape->size : other.size;
    uint64_t entries = store < EAR_TLB ? shape->size / geometry->line : shape->size;
    for (shape->ways = other.ways; entries % shape->ways != 0;)
        shape->ways--;
}

void ear_add_common_geometry(struct ear_geometry *geometry)
{
    for (enum ear_store store = 0; store < EAR_STORES; store++)
        ear_add_shape(geometry, store, facts[store].common);
}

static size_t append_size(char *text, size_t room, const char *key, uint64_t size, bool is_bytes)
{
    static const char *const units[] = {"", "K", "M", "G"};
    size_t unit = 0;
    for (; is_bytes && unit + 1 < sizeof units / sizeof *units && size % KIB == 0; unit++)
        size /= KIB;
    return (size_t)snprintf(text, room, ",%s=%" PRIu64 "%s", key, size, units[unit]);
}

struct ear_geometry_text ear_geometry_text(const struct ear_geometry *geometry)
{
    struct ear_geometry_text result;
    char text[sizeof result.text];
    size_t used = 0;
    for (enum ear_store store = 0; store < EAR_STORES; store++) {
        const struct ear_shape *shape = &geometry->stores[store];
        if (store == EAR_TLB)
            used += append_size(text + used, sizeof text - used, "line", geometry->line, true);
        if (!shape->size)
            continue;
        used += append_size(text + used, sizeof text - used, facts[store].key, shape->size,
                            store < EAR_TLB);
        used += (size_t)snprintf(text + used, sizeof text - used, "/%u", shape->ways);
    }
    append_size(text + used, sizeof text - used, "page", geometry->page, true);
    memcpy(result.text, text + 1, sizeof text - 1);
    return result;
}
