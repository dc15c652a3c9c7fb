/* SPDX-License-Identifier: MIT */
/* Chooses the run's engine, from the settings and the first module's clauses. Not for hooks. */
#ifndef EAR_ENGINE_CHOICE_H
#define EAR_ENGINE_CHOICE_H

#include "runtime/engine.h"

/* In the order in which `auto` prefers them, and ended by null. */
extern const struct ear_engine *const ear_engines[];

/* Null, having said why, if none can record what is asked for. */
const struct ear_engine *ear_choose_engine(const struct ear_module *module);

/* The one event that the variable or all the clauses ask for; else data. */
enum ear_event ear_event_of_run(const struct ear_engine *engine, const struct ear_module *module);

/* Why the engine cannot give the event here, with the cure; or null. */
const char *ear_obstacle_to(const struct ear_engine *engine, enum ear_event event);

#endif
