/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the ids in samples stand for. Texts are safe to print, NULL where not known, and interned:
   equal texts have equal pointers. Numbers that the trace does not give are NOT_KNOWN. */
#ifndef EARVIEW_TRACE_CATALOG_H
#define EARVIEW_TRACE_CATALOG_H

#include "viewer/trace/decoder.h"

/* Each kind of entry starts with its key. */
struct setting {
    uint64_t key;
    const char *name, *text;
};

struct module {
    uint64_t id;
    const char *name; /* without its folder */
};

struct site {
    uint64_t id, module_id, offset, element_size;
    const char *function, *expression, *field, *inline_stack;
    const char *line;        /* file.c:12 */
    const char *module;      /* a.out */
    const char *instruction; /* a.out+0x11c4 */
};

struct object {
    uint64_t id, memory;
    uint64_t size;             /* the largest of all objects of this identity */
    const char *name, *origin; /* the name is never NULL */
    const char *identity;      /* name and origin together */
};

/* Whether it holds many variables, so that a place within it means nothing to the programmer. */
static inline bool object_is_composite(const struct object *object)
{
    return object->memory == EAR_MEMORY_STACK || object->memory == EAR_MEMORY_MODULE_DATA;
}

struct region {
    uint64_t id, parent;
    const char *name;
};

struct block {
    uint64_t object_id, address, size;
    const char *identity; /* of its object */
};

/* The entries of one kind. */
struct registry {
    htab_t by_key;
    LIST(void *) entries; /* by id; settings in the order of the trace */
};

struct catalog {
    htab_t texts;
    struct registry settings, modules, sites, objects, threads, regions;
    LIST(struct block) blocks;
};

/* Reads every table but the samples and their sums. */
void catalog_load(struct catalog *catalog, struct trace_file *file, struct decoder *decoder);
void catalog_free(struct catalog *catalog);

/* An id that the trace does not define gets an entry of unknowns, never NULL. */
const struct site *catalog_site(const struct catalog *catalog, uint64_t id);
const struct object *catalog_object(const struct catalog *catalog, uint64_t id);
const struct region *catalog_region(const struct catalog *catalog, uint64_t id);

/* The value of an INFO key. */
const char *catalog_setting(const struct catalog *catalog, const char *name);
uint64_t catalog_number(const struct catalog *catalog, const char *name);

/* The block of `object` that holds `address`, or NULL. */
const struct block *catalog_block(const struct catalog *catalog, const struct object *object,
                                  uint64_t address);

#endif
