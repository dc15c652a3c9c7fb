/* SPDX-License-Identifier: MIT */
#include "runtime/region_choice.h"

#include <stdio.h>
#include <string.h>

#include "runtime/definitions.h"
#include "runtime/engine_choice.h"
#include "runtime/memory.h"
#include "runtime/message.h"
#include "runtime/regions.h"
#include "runtime/run.h"
#include "runtime/spelling.h"

struct known_name {
    struct known_name *next;
    const char *text;
};

static struct known_name *known_names; /* only if regions are chosen by name */
static bool has_marked, has_parallel;

/* Moves `list` to its next name and returns that name's length, or 0 at the end. */
static size_t next_name(const char **list)
{
    *list += strspn(*list, ", ");
    size_t length = strcspn(*list, ",");
    while (length > 0 && (*list)[length - 1] == ' ')
        length--;
    return length;
}

static bool is_spelt(const char *name, const char *text, size_t length)
{
    return strlen(name) == length && memcmp(name, text, length) == 0;
}

static bool is_listed(const char *name)
{
    const char *list = ear_settings.region_names;
    for (size_t length; (length = next_name(&list)); list += length)
        if (is_spelt(name, list, length))
            return true;
    return false;
}

static bool is_known(const char *text, size_t length)
{
    for (const struct known_name *known = known_names; known; known = known->next)
        if (is_spelt(known->text, text, length))
            return true;
    return false;
}

static void remember(const char *name)
{
    struct known_name *known = is_known(name, strlen(name)) ? NULL : ear_allocate(sizeof *known);
    if (known) {
        *known = (struct known_name){known_names, ear_copy_text(name)};
        known_names = known;
    }
}

/* A clause that a variable overrides does not matter. */
static void choose_site(struct ear_region_site *site)
{
    const char *name = ear_text_of(site, site->place.name), *event = ear_text_of(site, site->event);
    struct ear_selection clauses = {ear_event_named(event), site->min_latency, site->period};
    const char *obstacle = clauses.event != EAR_UNSET && ear_settings.selection.event == EAR_UNSET
                               ? ear_obstacle_to(ear_run.engine, (enum ear_event)clauses.event)
                               : NULL;
    if (obstacle) {
        ear_say("leaving out region %s: %s", name, obstacle);
        return;
    }
    char source[256];
    snprintf(source, sizeof source, "region %s: latency ", name);
    if (ear_settings.selection.min_latency == EAR_UNSET)
        ear_run.engine->check_selection(&clauses, source);
    ear_choose_region_site(site, clauses);
}

/* A parallel construct takes the event of the region around it, if it has one. */
uint32_t ear_events_of_regions(const struct ear_module *module)
{
    enum ear_region_choice choice = ear_settings.regions;
    uint32_t events = choice == EAR_REGIONS_ALL ? 1u << EAR_EVENT_DATA : 0;
    EAR_FOR_EACH_UNIT (unit, module)
        for (const struct ear_region_site *site = unit->regions;
             unit->abi_version == EAR_ABI_VERSION && site < unit->regions + unit->region_count;
             site++) {
            int32_t event = ear_event_named(ear_text_of(site, site->event));
            if (choice == EAR_REGIONS_NAMED ? is_listed(ear_text_of(site, site->place.name))
                                            : choice != EAR_REGIONS_PARALLEL && !site->is_parallel)
                events |= 1u << (event == EAR_UNSET ? EAR_EVENT_DATA : event);
        }
    return events ? events : 1u << EAR_EVENT_DATA;
}

static enum ear_region_choice choice_in_force(void)
{
    if (ear_settings.regions != EAR_REGIONS_AUTO)
        return ear_settings.regions;
    return has_marked ? EAR_REGIONS_MARKED : has_parallel ? EAR_REGIONS_PARALLEL : EAR_REGIONS_ALL;
}

void ear_choose_regions(const struct ear_module *module)
{
    bool by_name = ear_settings.regions == EAR_REGIONS_NAMED;
    EAR_FOR_EACH_UNIT (unit, module)
        for (struct ear_region_site *site = unit->regions;
             site < unit->regions + unit->region_count; site++) {
            const char *name = ear_text_of(site, site->place.name);
            *(site->is_parallel ? &has_parallel : &has_marked) = true;
            if (by_name)
                remember(name);
            if (!by_name || is_listed(name))
                choose_site(site);
        }

    enum ear_region_choice choice = choice_in_force();
    ear_set_region_rules((struct ear_region_rules){.takes_marked = choice != EAR_REGIONS_PARALLEL,
                                                   .takes_parallel = choice != EAR_REGIONS_MARKED,
                                                   .takes_all = choice == EAR_REGIONS_ALL});
    ear_define_info("regions",
                    by_name ? ear_settings.region_names : ear_region_choice_names[choice]);
}

bool ear_report_missing_regions(void)
{
    if (ear_settings.regions != EAR_REGIONS_NAMED)
        return false;
    const char *list = ear_settings.region_names;
    size_t length;
    while ((length = next_name(&list)) && is_known(list, length))
        list += length;
    if (length == 0)
        return false;

    char choices[1024] = "auto, marked, parallel, all", name[256];
    for (const struct known_name *known = known_names; known; known = known->next) {
        size_t used = strlen(choices);
        snprintf(choices + used, sizeof choices - used, "%s%s",
                 known == known_names ? ", or a list of " : ", ", known->text);
    }
    snprintf(name, sizeof name, "%.*s", (int)length, list);
    struct ear_hint hint = ear_suggest(name, "auto marked parallel all", "");
    for (const struct known_name *known = known_names; known && !*hint.text; known = known->next)
        if (!strchr(known->text, ' '))
            hint = ear_suggest(name, known->text, "");
    ear_say("EAR_REGIONS=%s: there is no region %s%s; use %s", ear_settings.region_names, name,
            hint.text, choices);
    return true;
}
