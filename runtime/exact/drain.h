/* SPDX-License-Identifier: MIT */
/* Who runs a thread's log, and when. */
#ifndef EAR_EXACT_DRAIN_H
#define EAR_EXACT_DRAIN_H

#include "runtime/exact/model.h"

/* Those that have put off a hand-over since they last merged. */
extern _Atomic uint32_t exact_lazy_models;

void exact_prepare_draining(void);

/* For ear_call_engine, with the calling thread. Each empties the log; the later ones do more. */
void exact_start_thread(void *thread);
void exact_drain(void *thread);
void exact_drain_and_merge(void *thread);
void exact_hand_over(void *thread);
void exact_end_thread(void *thread);

/* Likewise, before memory changes its name: makes the hand-overs that other threads put off. */
void exact_settle_hand_overs(void *thread);

/* As ear_engine.release. */
void exact_drain_and_release(struct ear_thread *thread, uintptr_t start, size_t size);

/* For the recorder. A thread that hangs or sleeps does not fill its log, and may be killed. */
void exact_run_waiting_logs(void);

/* For the recorder. Threads that still run may add to their logs, but no longer empty them. */
void exact_close_all_models(void);

#endif
