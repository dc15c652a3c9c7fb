/* SPDX-License-Identifier: MIT */
#include "runtime/exact/hooks.h"

#include "runtime/exact/drain.h"
#include "runtime/run.h"
#include "runtime/signals.h"

/* So that threads reach the last level in about the order that they ran in. */
#define MOST_WAITING_TURNS 16384
#define EAGER_HAND_OVERS 256

/* The state that is in use can change while modules are loaded. */
void exact_select(struct ear_thread *thread, const struct ear_selection *selection)
{
    (void)selection;
    struct exact_thread *own = exact_thread_of(thread);
    if (!own->model)
        ear_call_engine(exact_start_thread, thread);
    struct ear_state *state = ear_state();
    if (!own->model || state == own->model->state)
        return;
    state->log_next = own->model->log;
    atomic_thread_fence(memory_order_release);
    own->model->state = state;
    for (unsigned slot = 0; slot < EAR_SLOTS; slot++)
        state->countdown[slot] = 0;
    state->log_end = own->model->log + EXACT_LOG_LENGTH;
    state->wants_every_unit = 1;
}

/* Only a thread's first gate asks. */
struct ear_grant exact_grant(struct ear_thread *thread, unsigned slot, int64_t units)
{
    (void)thread, (void)slot;
    return (struct ear_grant){units, 1};
}

static void append(struct ear_thread *thread, struct ear_state *state, uintptr_t address,
                   uint64_t note)
{
    if (state->log_next == state->log_end)
        ear_call_engine(exact_drain, thread);
    struct ear_logged *next = state->log_next;
    if (next >= state->log_end)
        return;
    *next = (struct ear_logged){address, note};
    __atomic_store_n(&state->log_next, next + 1, __ATOMIC_RELEASE);
}

bool exact_repeat(struct ear_thread *thread, unsigned sites, uint64_t turns)
{
    struct exact_model *model = exact_thread_of(thread)->model;
    struct ear_state *state = ear_state();
    if (state->log_end - state->log_next < 2 * (ptrdiff_t)sites ||
        model->repeat_count == EXACT_REPEATS || model->repeated_turns > MOST_WAITING_TURNS)
        ear_call_engine(exact_drain, thread);
    if (!ear_is_tracing())
        return false;
    model->repeats[model->repeat_count] = (struct exact_repeat){state->log_next, sites, turns};
    atomic_thread_fence(memory_order_release);
    model->repeat_count++;
    model->repeated_turns += turns;
    return true;
}

/* A bulk access counts once for each line. */
void exact_access(struct ear_thread *thread, uint32_t token, const struct ear_access *access)
{
    (void)token;
    struct ear_state *state = ear_state();
    if (!state->log_end)
        return;
    bool is_bulk = access->site->flags & EAR_SITE_BULK;
    uint64_t line = (uint64_t)1 << exact_machine.line_bits;
    uint64_t usual_size = is_bulk ? line : access->site->size;
    uintptr_t address = access->address;
    for (uint64_t left = access->size; left > 0 && ear_is_tracing();) {
        uint64_t room = line - (address & (line - 1)), size = is_bulk && room < left ? room : left;
        append(thread, state, address,
               (uintptr_t)access->instruction |
                   (size == usual_size ? 0 : size << EXACT_SIZE_SHIFT));
        address += size;
        left -= size;
    }
}

static void hand_over(struct ear_thread *thread, struct exact_hand_overs *hand_overs)
{
    if (hand_overs->unneeded < EAGER_HAND_OVERS) {
        hand_overs->unneeded++;
        ear_call_engine(exact_hand_over, thread);
        return;
    }
    if (!hand_overs->is_lazy)
        exact_lazy_models++;
    hand_overs->is_lazy = true;
    atomic_store_explicit(&hand_overs->put_off, hand_overs->put_off + 1, memory_order_release);
}

void exact_catch_up(struct ear_thread *thread, enum ear_catch_up reason)
{
    struct exact_thread *own = exact_thread_of(thread);
    if (reason == EAR_BEFORE_NAMING && exact_lazy_models)
        ear_call_engine(exact_settle_hand_overs, thread);
    if (!own->model)
        return;
    bool has_logged = ear_state()->log_next != own->model->log;
    if (reason == EAR_BEFORE_THREAD_END)
        ear_call_engine(exact_end_thread, thread);
    else if (reason == EAR_BEFORE_EPOCH_END && (has_logged || own->has_unmerged))
        ear_call_engine(exact_drain_and_merge, thread);
    else if (reason == EAR_BEFORE_HAND_OVER && (has_logged || own->has_unmerged))
        hand_over(thread, &own->model->hand_overs);
    else if (has_logged)
        ear_call_engine(exact_drain, thread);
}
