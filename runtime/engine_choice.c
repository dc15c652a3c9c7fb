/* SPDX-License-Identifier: MIT */
#include "runtime/engine_choice.h"

#include <stdio.h>

#include "runtime/definitions.h"
#include "runtime/memory.h"
#include "runtime/message.h"
#include "runtime/region_choice.h"
#include "runtime/spelling.h"

const struct ear_engine *const ear_engines[] = {&ear_pmu_engine, &ear_probe_engine,
                                                &ear_exact_engine, NULL};

static const char *say_who_has(const struct ear_engine *engine, enum ear_event event)
{
    char text[512];
    const struct ear_engine *other = &ear_pmu_engine;
    for (const struct ear_engine *const *next = ear_engines; *next; next++)
        other = (*next)->events >> event & 1 ? *next : other;
    if (event == EAR_EVENT_NAMED)
        snprintf(text, sizeof text,
                 "the %s engine has no such event; use data, loads or stores, or "
                 "EAR_ENGINE=pmu with a libpfm4 event",
                 engine->name);
    else
        snprintf(text, sizeof text, "the %s engine has no event %s; use EAR_ENGINE=%s",
                 engine->name, ear_event_names[event], other->name);
    return ear_copy_text(text);
}

static const char *own_obstacle(const struct ear_engine *engine, enum ear_event event)
{
    if (!(engine->events >> event & 1))
        return say_who_has(engine, event);
    return engine->find_obstacle ? engine->find_obstacle(event, !ear_settings.engine) : NULL;
}

/* It is no help to name the pmu engine for an event that it cannot give here. */
const char *ear_obstacle_to(const struct ear_engine *engine, enum ear_event event)
{
    const char *obstacle = own_obstacle(engine, event);
    bool needs_pmu = obstacle && event >= EAR_EVENT_ICACHE && !ear_settings.engine;
    const char *deeper = needs_pmu ? own_obstacle(&ear_pmu_engine, event) : NULL;
    return deeper ? deeper : obstacle;
}

static const char *first_obstacle(const struct ear_engine *engine, uint32_t events)
{
    const char *obstacle = NULL;
    for (; events && !obstacle; events &= events - 1)
        obstacle = own_obstacle(engine, (enum ear_event)__builtin_ctz(events));
    return obstacle;
}

static const struct ear_engine *first_to_give(uint32_t events)
{
    const struct ear_engine *const *engine = ear_engines;
    while (*engine && (events & ~(*engine)->events || first_obstacle(*engine, events)))
        engine++;
    if (*engine && *engine != &ear_pmu_engine)
        ear_define_info("fallback", first_obstacle(&ear_pmu_engine, events));
    return *engine;
}

static bool gives_any(const struct ear_engine *engine, uint32_t events)
{
    bool gives = false;
    for (; events; events &= events - 1)
        gives |= !own_obstacle(engine, (enum ear_event)__builtin_ctz(events));
    return gives;
}

/* A name that is none of ours is taken for libpfm4's, but may be one of ours mistyped. */
static struct ear_hint hint_at_event(int32_t event)
{
    struct ear_hint hint = {""};
    for (int32_t own = 0; event == EAR_EVENT_NAMED && own < event && !*hint.text; own++)
        hint = ear_suggest(ear_event_names[event], ear_event_names[own], "");
    return hint;
}

static void refuse(uint32_t events)
{
    const struct ear_engine *named = ear_settings.engine;
    int32_t event = ear_settings.selection.event;
    const char *obstacle = first_obstacle(named ? named : &ear_pmu_engine, events);
    if (event == EAR_UNSET || (named == &ear_pmu_engine && event <= EAR_EVENT_STORES))
        ear_say("not tracing: EAR_ENGINE=%s cannot work here: %s%s", named ? named->name : "auto",
                obstacle, events >> EAR_EVENT_DTLB ? "" : ", or use EAR_ENGINE=probe");
    else
        ear_say("not tracing: EAR_EVENT=%s%s cannot work here: %s", ear_event_names[event],
                hint_at_event(event).text, obstacle);
}

static uint32_t events_wanted(const struct ear_module *module)
{
    int32_t event = ear_settings.selection.event;
    return event != EAR_UNSET ? 1u << event : ear_events_of_regions(module);
}

enum ear_event ear_event_of_run(const struct ear_engine *engine, const struct ear_module *module)
{
    uint32_t events = events_wanted(module) & engine->events;
    return __builtin_popcount(events) == 1 ? (enum ear_event)__builtin_ctz(events) : EAR_EVENT_DATA;
}

/* If no one engine gives every clause's event, some regions will be left out. */
const struct ear_engine *ear_choose_engine(const struct ear_module *module)
{
    uint32_t events = events_wanted(module);
    const struct ear_engine *engine = ear_settings.engine;
    if (engine)
        engine = gives_any(engine, events) ? engine : NULL;
    else if (!(engine = first_to_give(events)))
        for (uint32_t left = events; left && !engine; left &= left - 1)
            engine = first_to_give(left & -left);
    if (!engine)
        refuse(events);
    else if (ear_settings.cache && engine != &ear_exact_engine)
        ear_say("EAR_CACHE is ignored: the %s engine measures this machine; EAR_ENGINE=exact "
                "models another",
                engine->name);
    return engine;
}
