/* SPDX-License-Identifier: MIT */
#include "runtime/pmu/setup.h"

#include <stdio.h>
#include <string.h>

#include "runtime/definitions.h"
#include "runtime/engine.h"
#include "runtime/memory.h"
#include "runtime/message.h"
#include "runtime/pmu/named_event.h"
#include "runtime/pmu/self_test.h"
#include "runtime/pmu/threads.h"

static struct verdict {
    struct pmu_plan *plan;
    const char *obstacle;
} verdicts[EAR_EVENT_COUNT];

const char *pmu_describe(const struct pmu_obstacle *obstacle)
{
    char text[2 * sizeof obstacle->cause];
    snprintf(text, sizeof text, "%s; %s", obstacle->cause, obstacle->cure);
    return ear_copy_text(text);
}

static bool make_plan(struct pmu_plan *plan, enum ear_event event, struct pmu_obstacle *obstacle)
{
    struct perf_event_attr attr;
    if (event != EAR_EVENT_NAMED)
        return pmu_plan_event(plan, event, obstacle);
    if (!pmu_encode_named(ear_event_names[event], &attr, obstacle))
        return false;
    pmu_plan_encoded(plan, ear_event_names[event], &attr);
    return true;
}

static struct verdict judge(enum ear_event event)
{
    struct pmu_plan plan;
    struct pmu_obstacle obstacle;
    if (!make_plan(&plan, event, &obstacle) || !pmu_can_open(&plan, &obstacle))
        return (struct verdict){NULL, pmu_describe(&obstacle)};
    struct pmu_plan *kept = ear_allocate(sizeof plan);
    return (struct verdict){kept ? memcpy(kept, &plan, sizeof plan) : NULL, "out of memory"};
}

static const char *self_test(void)
{
    static const char *outcome = "";
    struct pmu_plan plan;
    struct pmu_obstacle obstacle;
    if (outcome && !*outcome)
        outcome =
            pmu_plan_event(&plan, EAR_EVENT_LOADS, &obstacle) && pmu_self_test(&plan, &obstacle)
                ? NULL
                : pmu_describe(&obstacle);
    return outcome;
}

static bool is_too_short(int32_t period, const struct pmu_plan *plan)
{
    return period > 0 && (uint32_t)period < plan->sources[0].least_period;
}

/* No other engine gives the events from icache on, so there is nothing to prefer. */
const char *pmu_find_obstacle(enum ear_event event, bool must_prove_itself)
{
    struct verdict *verdict = &verdicts[event];
    if (!verdict->obstacle)
        *verdict = judge(event);
    if (!verdict->plan)
        return verdict->obstacle;
    if (!must_prove_itself || event >= EAR_EVENT_ICACHE)
        return NULL;
    return is_too_short(ear_settings.selection.period, verdict->plan)
               ? "the PMU cannot sample as often as EAR_PERIOD asks; leave that out"
               : self_test();
}

const struct pmu_plan *pmu_plan_of(enum ear_event event)
{
    return verdicts[event].plan;
}

bool pmu_start(void)
{
    char names[1024] = "";
    for (const struct verdict *verdict = verdicts; verdict < verdicts + EAR_EVENT_COUNT; verdict++)
        for (unsigned index = 0; verdict->plan && index < verdict->plan->count; index++) {
            size_t used = strlen(names);
            snprintf(names + used, sizeof names - used, "%s%s", used ? "," : "",
                     verdict->plan->sources[index].name);
            ear_pmu_engine.columns |= verdict->plan->columns;
        }
    if (ear_pmu_engine.columns & EAR_COLUMN_BIT(EAR_COLUMN_LATENCY))
        ear_pmu_engine.latency_unit = "cycles";
    ear_define_info("pmu_events", names);
    /* Only a data source tells a named event's loads from its stores. */
    if (ear_settings.selection.event == EAR_EVENT_NAMED &&
        !(ear_pmu_engine.columns & EAR_COLUMN_BIT(EAR_COLUMN_LEVEL)))
        ear_define_info("access_kinds", "unknown");
    /* A module that is loaded later may have regions without a clause. */
    if (ear_settings.selection.event == EAR_UNSET)
        pmu_find_obstacle(EAR_EVENT_DATA, false);
    pmu_threads_start();
    return true;
}

void pmu_check_selection(struct ear_selection *selection, const char *source)
{
    int32_t event =
        ear_settings.selection.event != EAR_UNSET ? ear_settings.selection.event : selection->event;
    const struct pmu_plan *plan = event == EAR_UNSET ? NULL : verdicts[event].plan;
    bool is_in_force =
        selection == &ear_settings.selection || ear_settings.selection.period == EAR_UNSET;
    if (plan && is_in_force && is_too_short(selection->period, plan)) {
        ear_say("a period of %d is too short for %s, so using %u", selection->period,
                plan->sources[0].name, plan->sources[0].least_period);
        selection->period = (int32_t)plan->sources[0].least_period;
    }
    if (selection->min_latency <= 0 || !plan || plan->columns & EAR_COLUMN_BIT(EAR_COLUMN_LATENCY))
        return;
    ear_say("%s%d is ignored: here the event %s has no latency", source, selection->min_latency,
            ear_event_names[event]);
    selection->min_latency = 0;
}
