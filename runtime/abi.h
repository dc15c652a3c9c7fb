/* SPDX-License-Identifier: MIT */
/* What compiled code and the runtime agree on. The plugin includes this file too.

   A run is a sequence of *units*: a loop iteration, or the stretch of code between two loops, with
   the loop-free functions that it calls. A *gate* at the start of a unit counts it off, and the
   fast copy runs while the count lasts. Then the engine is asked, and may have the instrumented
   copy run the unit. doc/internals.md has the whole picture. */
#ifndef EAR_ABI_H
#define EAR_ABI_H

#include <stdint.h>

#include "runtime/trace/format.h"

#define EAR_ABI_VERSION 2
#define EAR_RUNTIME_FILE "libeartrace-runtime.so"
#define EAR_ATTACH_SYMBOL "eartrace_attach"

/* Each loop counts in one of these slots, so that it can have a sampling rate of its own. */
#define EAR_SLOTS 32
#define EAR_FRAME_SLOTS 16
#define EAR_NEVER ((int64_t)1 << 62)

/* A sweep is a counted loop whose iterations all make the same accesses, each at a constant stride.
   While there is a log it still asks, unless it is short. */
#define EAR_MOST_SWEEP_SITES 64
#define EAR_FEWEST_SWEEP_TURNS 24

/* A wrapper may return a pointer this far into its block, past a header or to align it. */
#define EAR_FRESH_REACH 256

/* Each block has a 32-bit tag, whose top bits hold its receiver's id. A small block is only a tag,
   found by the zone and granule where it starts; below the id are its size, and a bit that says it
   starts in the granule's second half. */
#define EAR_ZONE_BITS 26
#define EAR_SMALL_GRANULE_BITS 5
#define EAR_SMALL_SIZE_BITS 11
#define EAR_SMALL_LIMIT (1u << EAR_SMALL_SIZE_BITS)
#define EAR_HALF_GRANULE_SHIFT (EAR_SMALL_SIZE_BITS - (EAR_SMALL_GRANULE_BITS - 1))
#define EAR_RECEIVER_SHIFT (EAR_SMALL_SIZE_BITS + 1)
#define EAR_TAG_RUNTIME_BITS ((1u << EAR_RECEIVER_SHIFT) - 1)

/* An access, with the return address of its hook. */
struct ear_logged {
    uint64_t address, note;
};

/* Each thread has one, which starts zeroed. ear_module says where. */
struct ear_state {
    /* The units that may still run in the fast copy. They start at 0, so a new thread asks. */
    int64_t countdown[EAR_SLOTS];
    /* The engine's token for the unit that the instrumented copy is running; 0: not selected. */
    uint32_t unit;
    /* The receiver for blocks that a library allocates now, on an object's behalf; 0: none. */
    uint32_t container;
    /* A function runs its instrumented copy if it finds either of these set on entry. The first is
       the token that its caller has left for it to take. */
    uint32_t handed_unit;
    uint32_t wants_every_unit;
    /* The latest allocation, for as long as a caller may still name it: the block's address, or
       that of the pointer through which it was handed back. */
    uint64_t fresh_block;
    uint32_t *fresh_tag; /* null: there is none */
    /* An engine that takes every access lends a log. While it has room, compiled code appends to it
       in place of the ACCESS hook. While there is one at all, each gate chooses the instrumented
       copy without asking, and calls are not timed. */
    struct ear_logged *log_next, *log_end;
    /* The thread's allocations of EAR_SMALL_LIMIT bytes or more. */
    uint64_t large_blocks;
    /* The marks that are set before the next FRAME hook. Functions take these slots in turn. */
    int64_t frames_to_skip[EAR_FRAME_SLOTS];
    /* Each end of a team's or a task's body counts this down, and calls its hook if that leaves 0.
     */
    int64_t body_ends;
};

/* A hook preserves every register. It has a constant operand and two values, which it may change.
   Without a runtime every hook sets the first to EAR_NEVER. */
enum ear_hook {
    /* Operand: slot. First: its countdown, which has run out. Sets `unit`. */
    EAR_HOOK_GATE,
    /* The same for a counted loop, whose remaining iterations (second) were all counted off. Second
       becomes the number to run now, at least 1: instrumented if `unit` is set, else fast. For a
       sweep, the operand also holds its number of sites, times EAR_SLOTS. */
    EAR_HOOK_LOOP,
    /* Operand: ear_site. First: address. Called just before the access. */
    EAR_HOOK_ACCESS,
    EAR_HOOK_BULK,  /* and second: size */
    EAR_HOOK_LANES, /* and second: ear_lanes */
    /* Around a call that may leave instrumented code, while the token is handed over. */
    EAR_HOOK_CALL,
    EAR_HOOK_RETURN,
    /* First: a block from ear_heap_links.allocate that compiled code did not tag. Second: its size.
     */
    EAR_HOOK_ALLOCATED,
    /* Operand: ear_region_site. First becomes a ticket. */
    EAR_HOOK_BEGIN,
    /* First: a ticket. Ends that region and those inside it; ignores a ticket that is spent. */
    EAR_HOOK_END,
    /* After setjmp. First: its result. Second: the address of a word that the runtime may use. */
    EAR_HOOK_SETJMP,
    /* BEGIN for a parallel construct. First: the data that its body is given. */
    EAR_HOOK_FORK,
    EAR_HOOK_JOIN,
    /* A thread starts the body of a parallel construct. First: that data. */
    EAR_HOOK_TEAM_BODY,
    EAR_HOOK_BARRIER,
    /* Only while there is a log. The first comes before an unlock, a releasing atomic or the start
       of a task or thread; the second at the end of the body of a parallel construct or task. */
    EAR_HOOK_HAND_OVER,
    EAR_HOOK_BODY_END,
    /* BEGIN and END where the runtime keeps the tickets. */
    EAR_HOOK_OPEN,
    EAR_HOOK_CLOSE,
    /* Operand: ear_receiver. First: an ear_block_naming. */
    EAR_HOOK_NAME,
    /* After a call that has changed large_blocks, whose earlier value is second. Operand:
       ear_receiver. First: an object that the call was given, which may now hold those blocks. */
    EAR_HOOK_OWNER,
    /* Operand: ear_receiver. First: an ear_frame_mark. Second: the token that is about to be put in
       it. First becomes frames_to_skip. */
    EAR_HOOK_FRAME,
    /* Only while there is a log, and no frames to skip: a mark is about to be cleared. */
    EAR_HOOK_FRAME_END
};

/* A function whose variables have names keeps one of these among them, with a token of its own for
   as long as it runs. So the runtime need be told of each frame only once: it is back whenever its
   token is. The FRAME hook's operand starts a list of the variables, which one of size 0 ends. */
struct ear_frame_mark {
    uint64_t token;
    uintptr_t start, size; /* for an array of variable length, which is then the only one; or 0 */
};
#define EAR_MOST_LOCALS_IN_A_FRAME 32

struct ear_block_naming {
    uintptr_t start, size;
    const char *name;
};

/* Metadata lies in writable data. Text is found by its offset from the start of its record. */
typedef int32_t ear_text;

/* Every record starts with this. */
struct ear_place {
    uint32_t id; /* 0 until the runtime sets it; in a receiver, placed as in a tag */
    uint32_t line;
    ear_text name, file;
};

/* The program may not be allowed to read there, or must see the fault itself. */
#define EAR_SITE_NO_PROBE 128

struct ear_site {
    struct ear_place place; /* named by its source expression */
    ear_text function, directory, field, inline_stack, loops, named_fields;
    uint32_t element_size;
    uint8_t flags; /* ear_site_flag and EAR_SITE_NO_PROBE */
    uint8_t size;  /* of the access, or of one lane */
    uint8_t lanes;
    uint8_t mask_size;  /* bytes a lane, whose top bit counts; 0: one bit a lane */
    uint8_t index_size; /* bytes a lane, signed; 0: the lanes are contiguous */
    uint8_t scale;
    uint8_t part_size; /* of one element of a whole vector; else 0 */
    uint8_t unused;
};

/* This section maps the addresses of code to sites. Each function, or each of its hot and cold
   parts, has an ear_code followed by at least one range. */
#define EAR_CODE_SECTION "eartrace_code"

struct ear_code {
    int32_t start,
        sites; /* the code, and its file's first site, by their offset from this record */
    uint32_t size, range_count;
};

/* It reaches to the next one. A site of size 0 stands for a line, not for an access. */
struct ear_code_range {
    uint32_t offset, site;
};
#define EAR_ADDED_CODE UINT32_MAX /* in place of a site */

struct ear_lanes {
    uint8_t mask[64], index[64];
};

struct ear_region_site {
    struct ear_place place;
    ear_text event;              /* "": no clause */
    int32_t min_latency, period; /* -1: no clause */
    uint32_t is_parallel;
};

/* An assignment that can name a heap block, or a variable that names other memory. */
struct ear_receiver {
    struct ear_place place;
    uint32_t passes_on; /* a caller may give the block another name */
    /* Whether it lies in an object of the caller's, and what would follow that object's name. */
    uint32_t is_member;
    ear_text member;
    uint32_t size;  /* for the OWNER and FRAME hooks */
    int32_t offset; /* of a local variable from its frame's mark */
};

struct ear_global {
    struct ear_place place;
    uint64_t size;
    const void *address; /* for thread-local data, what ear_thread_local_offset takes */
    uint64_t is_thread_local;
};

/* For compiled code that keeps small tags itself. Until the runtime sets them there is one empty
   zone, and the functions are as linked (null in a file that does not call them). */
struct ear_heap_links {
    const void *zones; /* each points to its tags, or is null */
    uint64_t zone_mask;
    uintptr_t allocate, release; /* malloc and free, leaving tags alone */
    uintptr_t release_any;       /* for a block whose tag has not been cleared */
};

/* One for each object file. */
struct ear_unit {
    uint32_t abi_version;
    uint32_t receiver_count, region_count, global_count;
    struct ear_receiver *receivers;
    struct ear_region_site *regions;
    struct ear_global *globals;
    struct ear_heap_links *heap_links;
    /* Code that can only be in an executable has an ear_state there, which all modules then use.
       This stands for its address as in an ear_global. */
    const void *state;
    uint64_t has_state;
};

/* One for each executable or shared library. Its constructor loads the runtime and calls
   EAR_ATTACH_SYMBOL with this. */
struct ear_module {
    void (*hook)(void);                        /* set by the runtime */
    void (*detach)(struct ear_module *module); /* set by the runtime; the destructor calls it */
    const struct ear_unit *units, *units_end;
    int (*omp_get_thread_num)(void); /* null without OpenMP */
    /* Other code finds its ear_state at (thread pointer & state_mask) + state_base. So a library
       has no thread-local data of ours, for which dlopen might find no room. Until the runtime sets
       them, they spread the threads over a stretch of the module's own data. */
    uintptr_t state_mask, state_base;
};

#endif
