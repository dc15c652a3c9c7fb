/* SPDX-License-Identifier: MIT */
/* The executable and its libraries, with their variables and receivers. Safe in hooks. */
#ifndef EAR_MODULES_H
#define EAR_MODULES_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A name that the source gives to memory, and what the trace has been told of it. */
struct ear_name {
    const char *name, *file;
    const char *member; /* what follows its owner's name, once a caller gives that; or null */
    uint32_t line;
    bool is_final;           /* a block keeps this name */
    _Atomic uint32_t object; /* 0: not yet defined */
    _Atomic uint32_t listed_blocks, extents;
    _Atomic size_t size;
};

/* A name that is being put together. It starts zeroed. */
struct ear_spelling {
    char letters[248];
    size_t length;
};

/* Adds at most `most` letters, as far as there is room. */
static inline void ear_spell(struct ear_spelling *name, const char *text, size_t most)
{
    for (; *text && most > 0 && name->length + 1 < sizeof name->letters; most--)
        name->letters[name->length++] = *text++;
}

struct ear_variable {
    uintptr_t start; /* if thread-local, from the thread pointer */
    size_t size;
    struct ear_name name;
};

/* Sorted by start. */
struct ear_variables {
    struct ear_variable *items;
    _Atomic size_t count;
};

struct ear_loaded_module {
    struct ear_loaded_module *next;
    uint32_t id;
    _Atomic bool is_loaded;
    bool is_rebound;
    struct ear_module *instrumented; /* null without the plugin */
    const char *path, *build_id;
    uintptr_t bias, start, end;
    uint64_t load_ticks;
    ptrdiff_t tls_offset; /* of its thread-local block from the thread pointer; 0: not fixed */
    struct ear_name data; /* for what is in no variable */
    struct ear_name code;
    struct ear_variables globals, thread_locals;
    struct ear_name *receivers;
    uint32_t first_receiver;
    _Atomic uint32_t receiver_count;
};

/* The list only grows, and a module stays on it when it is unloaded. */
void ear_add_module(struct ear_loaded_module *module);
struct ear_loaded_module *ear_first_module(void);
void ear_define_module(const struct ear_loaded_module *module, uint64_t end_ticks);

extern _Atomic uint32_t ear_unloaded_modules;

/* These return null if there is none. */
struct ear_loaded_module *ear_module_at(uintptr_t address);
struct ear_variable *ear_find_variable(struct ear_variables *variables, uintptr_t address);
struct ear_name *ear_find_receiver(uint32_t number);

/* Modules number their receivers up to this. */
#define EAR_LAST_COMPILED_RECEIVER ((UINT32_MAX >> EAR_RECEIVER_SHIFT) - EAR_ADDED_RECEIVERS)
#define EAR_ADDED_RECEIVERS 16384u

/* Gives a number to a name that was put together in the run. 0 if none is left. */
uint32_t ear_add_receiver(struct ear_name *name);

#endif
