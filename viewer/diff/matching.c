/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/diff/matching.h"

#include <string.h>

#include "viewer/support/text.h"

/* How many neighbours on either hand are tried for an item that is left over. */
#define SEARCH_WIDTH 64
#define UNPAIRED SIZE_MAX

/* A line, an object or a region, on one side. */
struct item {
    enum column key;
    enum side side;
    uint64_t name;        /* its place_identity() */
    uint64_t file, scope; /* the scope is a line's function */
    uint64_t signature;   /* what it is, wherever it stands: an expression, or a name */
    uint64_t line, group;
    size_t partner;
};
typedef LIST(struct item) item_list;

static uint64_t text_key(const char *text, size_t length)
{
    uint64_t key = 0;
    for (size_t index = 0; text && index < length && text[index]; index++)
        key = key_with(key, (unsigned char)text[index]);
    return key;
}

static uint64_t file_key(const char *path)
{
    return text_key(path ? lbasename(path) : NULL, SIZE_MAX);
}

static uint64_t name_key(enum column key, enum side side, uint64_t name)
{
    return key_with(key_with(key_with(0, key), side), name);
}

/* Of the many sites of a line, the least signature and scope stand for it on both sides. */
static void add_item(item_list *items, struct matching *matching, struct item item)
{
    if (item.line == NOT_KNOWN)
        return;
    size_t number = number_of(&matching->names, name_key(item.key, item.side, item.name));
    if (number >= items->count)
        LIST_ADD(*items, item);
    items->items[number].signature = MIN(items->items[number].signature, item.signature);
    items->items[number].scope = MIN(items->items[number].scope, item.scope);
}

/* A region without a name of its own is called FUNCTION:LINE. */
static void add_region(item_list *items, struct matching *matching, enum side side,
                       const char *name)
{
    const char *colon = name ? strrchr(name, ':') : NULL;
    uint64_t line = 0;
    if (colon && parse_number(colon + 1, &line))
        add_item(items, matching,
                 (struct item){.key = KEY_REGION,
                               .side = side,
                               .name = (uintptr_t)name,
                               .signature = text_key(name, (size_t)(colon - name)),
                               .line = line});
}

static void add_side(item_list *items, struct matching *matching, const struct trace *trace,
                     enum side side)
{
    const struct trace_file *file = trace->files.items[side];
    for (size_t index = 0; index < file->sites.count; index++) {
        const struct site *site = catalog_site(&trace->catalog, file->sites.items[index].common);
        add_item(items, matching,
                 (struct item){.key = KEY_LINE,
                               .side = side,
                               .name = (uintptr_t)site->line,
                               .file = file_key(site->file),
                               .scope = text_key(site->function, SIZE_MAX),
                               .signature = text_key(site->expression, SIZE_MAX),
                               .line = site->line_number});
    }
    for (size_t index = 0; index < file->objects.count; index++) {
        const struct object *object =
            catalog_object(&trace->catalog, file->objects.items[index].common);
        add_item(items, matching,
                 (struct item){.key = KEY_OBJECT,
                               .side = side,
                               .name = (uintptr_t)object->identity,
                               .file = file_key(object->file),
                               .signature = text_key(object->name, SIZE_MAX),
                               .line = object->line_number});
    }
    for (size_t index = 0; index < file->regions.count; index++)
        add_region(items, matching, side,
                   catalog_region(&trace->catalog, file->regions.items[index].common)->name);
}

static int compare_items(const void *left, const void *right)
{
    const struct item *a = *(const struct item *const *)left,
                      *b = *(const struct item *const *)right;
    int order = COMPARE(a->group, b->group);
    order = order ? order : COMPARE(a->side, b->side);
    return order ? order : COMPARE(a->line, b->line);
}

/* Items that might be each other's partners, each side in the order of its lines. */
struct group {
    struct item *all;
    struct item **sides[SIDES];
    size_t counts[SIDES];
};

static void pair(const struct group *group, struct item *old, struct item *new)
{
    old->partner = (size_t)(new - group->all);
    new->partner = (size_t)(old - group->all);
}

static void pair_in_order(const struct group *group)
{
    if (group->counts[SIDE_OLD] == group->counts[SIDE_NEW])
        for (size_t index = 0; index < group->counts[SIDE_OLD]; index++)
            pair(group, group->sides[SIDE_OLD][index], group->sides[SIDE_NEW][index]);
}

static uint64_t distance(uint64_t a, uint64_t b)
{
    return a > b ? a - b : b - a;
}

/* The free new item nearest to a line that is the same thing; or, with `exactly`, the one on that
   line, which for source lines may have been edited. */
static struct item *find_partner(const struct group *group, const struct item *old, uint64_t line,
                                 bool exactly)
{
    struct item *const *new = group->sides[SIDE_NEW];
    size_t count = group->counts[SIDE_NEW], middle = 0;
    for (size_t end = count; middle < end;) {
        size_t probe = (middle + end) / 2;
        if (new[probe]->line < line)
            middle = probe + 1;
        else
            end = probe;
    }
    struct item *best = NULL;
    for (size_t index = middle - MIN(middle, SEARCH_WIDTH);
         index < MIN(count, middle + SEARCH_WIDTH); index++) {
        struct item *item = new[index];
        bool alike = item->signature == old->signature || (exactly && old->key == KEY_LINE);
        if (item->partner == UNPAIRED && alike && (!exactly || item->line == line) &&
            (!best || distance(item->line, line) < distance(best->line, line)))
            best = item;
    }
    return best;
}

/* Expects each item to have moved as far as the paired one before it, or else the first one. */
static void pair_by_shift(const struct group *group, bool exactly)
{
    uint64_t shift = 0;
    for (size_t index = group->counts[SIDE_OLD]; index-- > 0;) {
        const struct item *old = group->sides[SIDE_OLD][index];
        shift = old->partner == UNPAIRED ? shift : group->all[old->partner].line - old->line;
    }
    for (size_t index = 0; index < group->counts[SIDE_OLD]; index++) {
        struct item *old = group->sides[SIDE_OLD][index];
        struct item *new =
            old->partner == UNPAIRED ? find_partner(group, old, old->line + shift, exactly) : NULL;
        if (new)
            pair(group, old, new);
        if (old->partner != UNPAIRED)
            shift = group->all[old->partner].line - old->line;
    }
}

static void pair_neighbours(const struct group *group)
{
    pair_by_shift(group, true);
    pair_by_shift(group, false);
}

/* With `by_signature`, only the items that are still free take part. */
static void pair_groups(item_list *items, bool by_file, bool by_signature,
                        void (*pair_group)(const struct group *))
{
    LIST(struct item *) order = {0};
    for (size_t index = 0; index < items->count; index++) {
        struct item *item = &items->items[index];
        item->group =
            key_with(key_with(key_with(0, item->key), item->scope), by_file ? item->file : 0);
        item->group = key_with(item->group, by_signature ? item->signature : 0);
        if (!by_signature || item->partner == UNPAIRED)
            LIST_ADD(order, item);
    }
    LIST_SORT(order, compare_items);
    for (size_t first = 0, end = 0; first < order.count; first = end) {
        struct group group = {.all = items->items};
        for (; end < order.count && order.items[end]->group == order.items[first]->group; end++)
            group.counts[order.items[end]->side]++;
        group.sides[SIDE_OLD] = order.items + first;
        group.sides[SIDE_NEW] = order.items + first + group.counts[SIDE_OLD];
        pair_group(&group);
    }
    free(order.items);
}

/* Two lines of one name that are both still free, as after a function was renamed. */
static void pair_by_name(item_list *items, struct matching *matching)
{
    for (size_t index = 0; index < items->count; index++) {
        struct item *old = &items->items[index];
        if (old->side != SIDE_OLD || old->partner != UNPAIRED)
            continue;
        size_t namesake = numbering_find(&matching->names, name_key(old->key, SIDE_NEW, old->name));
        if (namesake == SIZE_MAX)
            continue;
        struct item *new = &items->items[namesake];
        if (new->partner == UNPAIRED)
            pair(&(struct group){.all = items->items}, old, new);
    }
}

struct matching matching_find(const struct trace *trace)
{
    struct matching matching = {0};
    item_list items = {0};
    add_side(&items, &matching, trace, SIDE_OLD);
    add_side(&items, &matching, trace, SIDE_NEW);
    for (size_t index = 0; index < items.count; index++)
        items.items[index].partner = UNPAIRED;

    pair_groups(&items, true, true, pair_in_order);
    pair_groups(&items, true, false, pair_neighbours);
    /* What is left may have gone to another file. */
    pair_groups(&items, false, true, pair_in_order);
    pair_by_name(&items, &matching);

    for (size_t index = 0; index < items.count; index++)
        LIST_ADD(matching.identities, MIN(index, items.items[index].partner));
    free(items.items);
    return matching;
}

void matching_free(struct matching *matching)
{
    numbering_free(&matching->names);
    free(matching->identities.items);
}

uint64_t matched_identity(struct matching *matching, const struct query *query, enum side side,
                          const struct place *place)
{
    uint64_t identity = 0;
    for (size_t part = 0; part < query->key_count; part++) {
        enum column key = query->keys[part];
        uint64_t name = place_identity(place, key);
        /* A global has the same name under both keys. */
        uint64_t known = name_key(key == KEY_MEMORY ? KEY_OBJECT : key, side, name);
        size_t number = numbering_find(&matching->names, known);
        bool matched = number != SIZE_MAX;
        identity = key_with(key_with(identity, matched),
                            matched ? matching->identities.items[number] : name);
    }
    return identity;
}
