/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the ids in samples stand for. Texts are safe to print, NULL where not known, and interned:
   equal texts have equal pointers. Numbers that the trace does not give are NOT_KNOWN. */
#ifndef EARVIEW_TRACE_CATALOG_H
#define EARVIEW_TRACE_CATALOG_H

#include "viewer/trace/decoder.h"
#include "viewer/trace/registry.h"

/* Each kind of entry starts with its key. */
struct setting {
    uint64_t key;
    const char *name, *text;
};

struct module {
    uint64_t id;
    const char *name; /* without its folder */
    const char *path, *build_id;
};

struct site {
    uint64_t id, module_id, offset, element_size;
    const char *function, *expression, *field, *inline_stack;
    const char *loops, *named_fields; /* as the trace has them */
    const char *line;                 /* file.c:12; folder/file.c:12 if files share that name */
    const char *module;               /* a.out */
    const char *instruction;          /* a.out+0x11c4 */
    const char *file, *directory;     /* as the compiler was given it, and where that ran */
    uint64_t line_number;
    uint64_t flags; /* ear_site_flag; 0 if not known */
};

struct object {
    uint64_t id, memory;
    uint64_t size;             /* the largest of all objects of this identity */
    const char *name, *origin; /* the name is never NULL */
    const char *identity;      /* name and origin together */
    const char *file;
    uint64_t line_number, module_id;
    bool in_library;
};

/* Whether it holds many variables, so that a place within it means nothing to the programmer. */
static inline bool object_is_composite(const struct object *object)
{
    return object->memory == EAR_MEMORY_STACK || object->memory == EAR_MEMORY_MODULE_DATA;
}

struct region {
    uint64_t id, parent;
    const char *name;
    const char *event; /* a clause can make it differ from the trace's */
};

struct block {
    uint64_t object_id, address, size;
    uint64_t time, end_time; /* of its allocation, and of its release */
    const char *identity;    /* of its object */
};

/* One address space. Only a merged trace, or several read as one, has more than one. */
struct process {
    uint64_t id, rank;
};

struct catalog {
    struct registry *texts; /* not owned */
    /* Settings and threads are in the order of the trace, and the others in that of their ids. */
    struct registry settings, modules, sites, objects, threads, regions, processes;
    LIST(struct block) blocks;
    uint64_t thread_count; /* over all processes, whose threads share ids */
};

/* Takes over `text`. */
const char *catalog_intern(struct catalog *catalog, char *text);

/* Works out what follows from several tables together. */
void catalog_finish(struct catalog *catalog);
void catalog_free(struct catalog *catalog);

/* An id that the trace does not define gets an entry of unknowns, never NULL. */
const struct site *catalog_site(const struct catalog *catalog, uint64_t id);
const struct object *catalog_object(const struct catalog *catalog, uint64_t id);
const struct region *catalog_region(const struct catalog *catalog, uint64_t id);
uint64_t catalog_rank(const struct catalog *catalog, uint64_t process_id);

/* Of different ranks; processes with none count as one. */
size_t catalog_rank_count(const struct catalog *catalog);

/* The value of an INFO key. */
const char *catalog_setting(const struct catalog *catalog, const char *name);
uint64_t catalog_number(const struct catalog *catalog, const char *name);

/* The block of `object` that holds `address`, or NULL. */
const struct block *catalog_block(const struct catalog *catalog, const struct object *object,
                                  uint64_t address);

/* Whether it got a block after an earlier one of its blocks was freed. */
bool catalog_is_renewed(const struct catalog *catalog, const struct object *object);

#endif
