/* SPDX-License-Identifier: MIT */
/* Answers the hooks of runtime/abi.h. */
#include "runtime/engine.h"
#include "runtime/run.h"
#include "runtime/thread.h"

/* A sweep is counted before it runs, and the program may end in it. So a long one goes in pieces,
   none of them too short to ask. */
static int64_t next_piece(int64_t turns)
{
    const int64_t piece = 1 << 20;
    return turns < 2 * piece ? turns : piece;
}

static void answer_gate(struct ear_thread *thread, struct ear_hook_frame *frame, bool is_loop)
{
    int64_t counted = is_loop ? frame->second : 1, units = counted > 0 ? counted : EAR_NEVER;
    unsigned operand = (unsigned)frame->return_address->operand, sites = operand / EAR_SLOTS;
    struct ear_grant grant = {(int64_t)((uint64_t)frame->first + (uint64_t)counted), 0};
    if (sites && grant.units <= 0 && counted >= EAR_FEWEST_SWEEP_TURNS && ear_state()->log_end &&
        ear_run.engine->repeat(thread, sites, (uint64_t)next_piece(counted))) {
        frame->second = 2;
        frame->first = next_piece(counted) - 2;
        ear_state()->unit = 1;
        return;
    }
    if (grant.units <= 0)
        grant = ear_run.engine->grant(thread, operand % EAR_SLOTS, units);

    int64_t now = grant.units < units ? grant.units : units;
    frame->first = grant.units - now;
    if (is_loop)
        frame->second = now;
    ear_state()->unit = grant.token;
}

static int64_t read_lane(const uint8_t *bytes, unsigned lane, unsigned size)
{
    int64_t value = (bytes[(lane + 1) * size - 1] ^ 0x80) - 0x80;
    for (unsigned byte = size - 1; byte-- > 0;)
        value = value * 256 + bytes[lane * size + byte];
    return value;
}

static bool lane_is_on(const struct ear_site *site, const struct ear_lanes *lanes, unsigned lane)
{
    if (site->mask_size == 0)
        return lanes->mask[lane / 8] >> lane % 8 & 1;
    return read_lane(lanes->mask, lane, site->mask_size) < 0;
}

/* Each lane of a gather is an access. Contiguous lanes are one, from the first on to the last. */
static void report_lanes(struct ear_thread *thread, uint32_t token, struct ear_access access,
                         const struct ear_lanes *lanes)
{
    const struct ear_site *site = access.site;
    uintptr_t base = access.address;
    access.size = 0;
    for (unsigned lane = 0; lane < site->lanes; lane++) {
        if (!lane_is_on(site, lanes, lane))
            continue;
        if (site->index_size) {
            access.address =
                base + (uintptr_t)read_lane(lanes->index, lane, site->index_size) * site->scale;
            access.size = site->size;
            ear_run.engine->access(thread, token, &access);
            continue;
        }
        uintptr_t address = base + (uintptr_t)lane * site->size;
        access.address = access.size ? access.address : address;
        access.size = address + site->size - access.address;
    }
    if (access.size && !site->index_size)
        ear_run.engine->access(thread, token, &access);
}

static void report_access(struct ear_thread *thread, const struct ear_hook_frame *frame)
{
    uint32_t token = ear_state()->unit;
    bool is_sampled = token || (ear_state()->wants_every_unit && thread->regions.current);
    if (!is_sampled && !ear_state()->log_end)
        return;
    const struct ear_hook_note *note = frame->return_address;
    struct ear_site *site = ear_record_of(note);
    struct ear_access access = {site, note, (uintptr_t)frame->first,
                                note->hook == EAR_HOOK_BULK ? (uint64_t)frame->second : site->size};
    ear_note_stack_depth(&thread->objects, (uintptr_t)frame);
    if (note->hook == EAR_HOOK_LANES)
        report_lanes(thread, token, access, (const struct ear_lanes *)frame->second);
    else if (access.size)
        ear_run.engine->access(thread, token, &access);
}

/* An instrumented callee would have taken the token. */
static void report_return(struct ear_thread *thread)
{
    uint32_t token = ear_state()->handed_unit;
    if (!token || !thread->regions.current || !ear_run.engine->weigh_unseen)
        return;
    int64_t ticks = ear_run.engine->weigh_unseen(thread, token, ear_ticks() - thread->call_ticks);
    atomic_fetch_add_explicit(&thread->unseen_ticks, ticks, memory_order_relaxed);
}

static void answer(struct ear_thread *thread, struct ear_hook_frame *frame)
{
    const struct ear_hook_note *note = frame->return_address;
    switch ((enum ear_hook)note->hook) {
    case EAR_HOOK_GATE:
    case EAR_HOOK_LOOP:
        answer_gate(thread, frame, note->hook == EAR_HOOK_LOOP);
        break;
    case EAR_HOOK_ACCESS:
    case EAR_HOOK_BULK:
    case EAR_HOOK_LANES:
        report_access(thread, frame);
        break;
    case EAR_HOOK_CALL:
        thread->call_ticks = ear_ticks();
        break;
    case EAR_HOOK_RETURN:
        report_return(thread);
        break;
    case EAR_HOOK_ALLOCATED:
        break;
    case EAR_HOOK_BEGIN:
        frame->first = ear_begin_region(thread, ear_record_of(note));
        break;
    case EAR_HOOK_END:
        ear_end_region(thread, frame->first);
        break;
    case EAR_HOOK_SETJMP:
        ear_pass_setjmp(thread, frame->first != 0, (int64_t *)frame->second);
        break;
    case EAR_HOOK_FORK:
        ear_note_stack_depth(&thread->objects, (uintptr_t)frame);
        frame->first = ear_fork_team(thread, ear_record_of(note), (uintptr_t)frame->first);
        break;
    case EAR_HOOK_JOIN:
        ear_join_team(thread, frame->first);
        break;
    case EAR_HOOK_TEAM_BODY:
        ear_enter_team_body(thread, (uintptr_t)frame->first);
        break;
    case EAR_HOOK_BARRIER:
        ear_catch_up(thread, EAR_BEFORE_EPOCH_END);
        ear_set_barriers(thread, thread->teams.barriers + 1);
        break;
    case EAR_HOOK_HAND_OVER:
        ear_catch_up(thread, EAR_BEFORE_HAND_OVER);
        break;
    case EAR_HOOK_BODY_END:
        ear_catch_up(thread, EAR_BEFORE_EPOCH_END);
        ear_meter_body_end(thread);
        break;
    case EAR_HOOK_OPEN:
        ear_open_region(thread, ear_record_of(note));
        break;
    case EAR_HOOK_CLOSE:
        ear_close_region(thread);
        break;
    case EAR_HOOK_NAME:
        ear_catch_up(thread, EAR_BEFORE_NAMING);
        ear_name_block(ear_record_of(note), (const struct ear_block_naming *)frame->first);
        break;
    case EAR_HOOK_OWNER:
        ear_claim_blocks(thread, ear_record_of(note), (uintptr_t)frame->first,
                         (uint64_t)frame->second);
        break;
    case EAR_HOOK_FRAME:
        ear_note_stack_depth(&thread->objects, (uintptr_t)frame);
        frame->first =
            ear_enter_frame(thread, ear_record_of(note),
                            (const struct ear_frame_mark *)frame->first, (uint64_t)frame->second);
        break;
    case EAR_HOOK_FRAME_END:
        ear_catch_up(thread, EAR_BEFORE_NAMING);
        break;
    }
}

/* How long a slot rests when its hook came from a signal handler inside another hook. */
#define NESTED_COUNTDOWN 4096

void ear_run_hook(struct ear_hook_frame *frame)
{
    /* This one needs no thread, and must not be missed. */
    if (frame->return_address->hook == EAR_HOOK_ALLOCATED) {
        ear_begin_block((void *)frame->first, (size_t)frame->second, EAR_MEMORY_HEAP, 0);
        return;
    }
    struct ear_thread *thread = ear_this_thread;
    bool is_tracing = ear_is_tracing();
    if (!thread && is_tracing)
        thread = ear_thread_attach(frame->return_address->hook == EAR_HOOK_TEAM_BODY
                                       ? ear_team_of((uintptr_t)frame->first)
                                       : 0);
    if (!thread || !is_tracing || !ear_enter_runtime(thread, frame)) {
        frame->first = !is_tracing ? EAR_NEVER : ear_state()->log_end ? 0 : NESTED_COUNTDOWN;
        if (!is_tracing)
            ear_stop_instrumenting();
        return;
    }
    answer(thread, frame);
    ear_leave_runtime(thread);
}
