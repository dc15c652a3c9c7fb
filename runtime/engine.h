/* SPDX-License-Identifier: MIT */
/* What an engine provides. It turns a thread's accesses into samples for ear_queue_sample. */
#ifndef EAR_ENGINE_H
#define EAR_ENGINE_H

#include <stddef.h>

#include "runtime/abi.h"
#include "runtime/settings.h"

struct ear_encoder;
struct ear_loaded_module;
struct ear_thread;

/* An access in the instrumented copy. Lanes that are masked off have been left out. */
struct ear_access {
    struct ear_site *site;
    const void *instruction;
    uintptr_t address;
    uint64_t size;
};

/* The next units of a slot: how many, and the token for ear_state.unit while they run. With
   token 0 they run in the fast copy, and may be more than were asked about. */
struct ear_grant {
    int64_t units;
    uint32_t token;
};

/* Why a thread must account for the accesses that an engine has buffered. */
enum ear_catch_up {
    EAR_BEFORE_REGION_CHANGE,
    EAR_BEFORE_NAMING,    /* the program names a block, or a frame with names ends */
    EAR_BEFORE_HAND_OVER, /* it unlocks or starts something; only while there is a log */
    EAR_BEFORE_EPOCH_END, /* it starts or ends a team or a task, or comes to a barrier */
    EAR_BEFORE_THREAD_END /* even after tracing has stopped */
};

struct ear_engine {
    const char *name, *latency_unit; /* null: it has no latency */
    uint32_t events;                 /* a bit for each ear_event that it can give */
    bool models_machine;             /* and so describes the caches itself */
    uint64_t columns;                /* the optional ones of its samples */
    size_t thread_size;              /* of ear_thread.engine_data, which starts zeroed */
    bool is_inherited; /* that data goes to a thread that takes over the id of an ended one */

    /* Optional: why one of its events cannot be had here, with the cure; or null. An engine that
       was not asked for by name must prove itself. */
    const char *(*find_obstacle)(enum ear_event event, bool must_prove_itself);
    /* Calibrates, and adds its own INFO rows. Returns false, having said why, if it cannot run. */
    bool (*start)(void);
    /* Corrects what it cannot honour in a selection that `source` asked for, and says so. */
    void (*check_selection)(struct ear_selection *selection, const char *source);
    /* Optional: a module built with the plugin has been loaded. */
    void (*load_module)(const struct ear_loaded_module *module, bool is_executable);

    /* Optional, in a forked child: drops all that the parent's threads had counted or held. */
    void (*forget_parent)(void);

    /* The rest run in hooks, on the thread itself. */

    /* The thread starts to record, changes selection, or (null) stops. The engine sets the
       countdowns of ear_state: one that needs no instrumented copy leaves them at EAR_NEVER. */
    void (*select)(struct ear_thread *thread, const struct ear_selection *selection);
    /* A slot's countdown has run out, with `units` ready to run, in a region or not. */
    struct ear_grant (*grant)(struct ear_thread *thread, unsigned slot, int64_t units);
    /* Under wants_every_unit the token can be 0. With a token it is called outside regions too. */
    void (*access)(struct ear_thread *thread, uint32_t token, const struct ear_access *access);
    /* A unit spent this long in a call that ran no instrumented code. Returns the time that this
       stands for in the whole run. Null if the engine cannot tell. */
    int64_t (*weigh_unseen)(struct ear_thread *thread, uint32_t token, uint64_t ticks);

    /* For an engine with a log. A sweep starts, and its first two turns will be logged next.
       Returns whether the rest may be left out. */
    bool (*repeat)(struct ear_thread *thread, unsigned sites, uint64_t turns);

    /* The rest are optional, and mostly for an engine that buffers. */

    void (*catch_up)(struct ear_thread *thread, enum ear_catch_up reason);
    /* The thread's epoch may just have changed. */
    void (*begin_epoch)(struct ear_thread *thread);
    /* The calling thread, which may have no record, is about to free or unmap these bytes. Other
       hooks are held off, and any register may be used. */
    void (*release)(struct ear_thread *thread, uintptr_t start, size_t size);
    /* On the recorder's thread: queues what there is room for. Returns the milliseconds until it is
       to be called again. Once tracing has stopped, it is called for as long as that is 0. */
    unsigned (*collect)(void);
    /* On the recorder's thread: accounts for what the threads have held back. */
    void (*before_flush)(void);
    /* These two run on the recorder's thread. The first is called once tracing has stopped, while
       the program's threads may still run. The second is called at each flush and after that. */
    void (*finish)(void);
    bool (*write_totals)(struct ear_encoder *encoder);
    /* Optional: the trace is being rewritten, so the next totals are to be those of the whole run.
     */
    void (*rewind_totals)(void);
};

extern const struct ear_engine ear_exact_engine;
extern struct ear_engine ear_pmu_engine, ear_probe_engine; /* their columns depend on the machine */

#endif
