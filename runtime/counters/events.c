/* SPDX-License-Identifier: MIT */
#include "runtime/counters/events.h"

#include <errno.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "runtime/memory.h"
#include "runtime/message.h"
#include "runtime/pmu/group.h"
#include "runtime/pmu/named_event.h"
#include "runtime/pmu/sysfs.h"
#include "runtime/pmu/threads.h"
#include "runtime/settings.h"

#define SOFTWARE_DEFAULTS "task-clock,page-faults,context-switches"
#define HARDWARE_DEFAULTS "cycles,instructions"

struct ear_counter ear_counters[EAR_MAX_COUNTERS];
uint32_t ear_counter_count;

/* These need no libpfm4. */
static const struct {
    const char *name;
    enum ear_counter_source source;
    uint64_t config;
} plain_counters[] = {{"task-clock", EAR_FROM_CPU_CLOCK, 0},
                      {"page-faults", EAR_FROM_FAULTS, 0},
                      {"minor-faults", EAR_FROM_MINOR_FAULTS, 0},
                      {"major-faults", EAR_FROM_MAJOR_FAULTS, 0},
                      {"context-switches", EAR_FROM_SWITCHES, 0},
                      {"cycles", EAR_FROM_PERF, PERF_COUNT_HW_CPU_CYCLES},
                      {"instructions", EAR_FROM_PERF, PERF_COUNT_HW_INSTRUCTIONS}};

static bool has_pmu(void)
{
    return pmu_has("cpu", "type") || pmu_has("cpu_core", "type") ||
           pmu_has("armv8_pmuv3_0", "type") || pmu_has("armv8_pmuv3", "type");
}

static bool encode(struct ear_counter *counter, struct pmu_obstacle *obstacle)
{
    for (size_t index = 0; index < sizeof plain_counters / sizeof *plain_counters; index++)
        if (strcasecmp(counter->name, plain_counters[index].name) == 0) {
            *counter = (struct ear_counter){plain_counters[index].name,
                                            plain_counters[index].source,
                                            {.type = PERF_TYPE_HARDWARE,
                                             .config = plain_counters[index].config,
                                             .exclude_kernel = 1,
                                             .exclude_hv = 1}};
            return true;
        }
    counter->source = EAR_FROM_PERF;
    if (!pmu_has_event_names(obstacle))
        return false;
    if (pmu_encode_named(counter->name, &counter->attr, obstacle))
        return true;
    obstacle->cure =
        "use task-clock, page-faults, context-switches, or libpfm4's names for this processor";
    return false;
}

static bool can_open(struct ear_counter *counter, struct pmu_obstacle *obstacle)
{
    counter->attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
    int file = pmu_open_event(&counter->attr, -1), error = errno;
    if (file >= 0)
        return close(file) == 0;
    if (counter->attr.type != PERF_TYPE_SOFTWARE && !has_pmu())
        return pmu_explain_absence(obstacle);
    return pmu_explain_open(obstacle, error, counter->name, &counter->attr,
                            pmu_kernel_setting("paranoid", 2));
}

static void add_counter(const char *name, bool was_asked_for)
{
    for (uint32_t index = 0; index < ear_counter_count; index++)
        if (strcasecmp(ear_counters[index].name, name) == 0)
            return;
    struct ear_counter counter = {.name = name};
    struct pmu_obstacle obstacle = {"there are too many", "name at most 40"};
    if (ear_counter_count < EAR_MAX_COUNTERS && encode(&counter, &obstacle) &&
        (counter.source != EAR_FROM_PERF || can_open(&counter, &obstacle)))
        ear_counters[ear_counter_count++] = counter;
    else if (was_asked_for)
        ear_say("leaving out counter %s: %s; %s", name, obstacle.cause, obstacle.cure);
}

static void add_list(const char *list, bool was_asked_for)
{
    char *rest = (char *)ear_copy_text(list);
    for (const char *name; *list && (name = strtok_r(NULL, ", ", &rest));) {
        if (strcasecmp(name, "default") == 0)
            add_list(has_pmu() ? SOFTWARE_DEFAULTS "," HARDWARE_DEFAULTS : SOFTWARE_DEFAULTS,
                     false);
        else if (strcasecmp(name, "none") != 0)
            add_counter(name, was_asked_for);
    }
}

void ear_choose_counters(void)
{
    add_list(ear_settings.counters ? ear_settings.counters : "default", true);
}

/* Each stands alone, so that the kernel can take turns with more than there are registers. */
void ear_open_counters(void *argument)
{
    struct ear_counter_files *files = argument;
    struct pmu_host_state host = pmu_save_host_state();
    for (uint32_t index = 0; index < ear_counter_count; index++) {
        struct perf_event_attr attr = ear_counters[index].attr;
        int file = ear_counters[index].source == EAR_FROM_PERF ? pmu_open_event(&attr, -1) : -1;
        files->events[index].file = file;
        if (file >= 0 && ioctl(file, PERF_EVENT_IOC_ID, &files->events[index].id) != 0)
            close(file);
    }
    pmu_restore_host_state(host);
}
