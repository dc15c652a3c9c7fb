/* SPDX-License-Identifier: MIT */
#include "runtime/settings.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "runtime/engine_choice.h"
#include "runtime/job.h"
#include "runtime/memory.h"
#include "runtime/message.h"
#include "runtime/spelling.h"

#define MAX_LATENCY 4096
#define SMALLEST_MAX_SIZE (16 << 10)

struct ear_settings ear_settings = {.max_size = 1 << 30,
                                    .selection = {EAR_UNSET, EAR_UNSET, EAR_UNSET}};

const char *ear_event_names[EAR_EVENT_COUNT] = {EAR_EVENT_NAMES};
const char *const ear_region_choice_names[] = {"auto", "marked", "parallel", "all"};

static int32_t index_of(const char *name, const char *const *names, int32_t count)
{
    for (int32_t index = 0; index < count; index++)
        if (strcasecmp(name, names[index]) == 0)
            return index;
    return EAR_UNSET;
}

int32_t ear_event_named(const char *name)
{
    return index_of(name, ear_event_names, EAR_EVENT_NAMED);
}

/* Reads digits, and moves `text` past them. Returns EAR_UNSET if there are none, or too many. */
static int32_t take_number(const char **text, long max)
{
    if (!isdigit((unsigned char)**text))
        return EAR_UNSET;
    char *end;
    long number = strtol(*text, &end, 10);
    *text = end;
    return number <= max ? (int32_t)number : EAR_UNSET;
}

static bool read_engine(const char *value)
{
    const struct ear_engine *const *engine = ear_engines;
    while (*engine && strcasecmp(value, (*engine)->name) != 0)
        engine++;
    ear_settings.engine = *engine;
    ear_settings.is_off = strcasecmp(value, "off") == 0;
    return *engine || ear_settings.is_off || strcasecmp(value, "auto") == 0;
}

/* Whether the event can be had is found when the engine is chosen. */
static bool read_event(const char *value)
{
    int32_t event = ear_event_named(value);
    ear_settings.selection.event = event == EAR_UNSET ? EAR_EVENT_NAMED : event;
    ear_event_names[EAR_EVENT_NAMED] = ear_copy_text(value);
    return !strchr(value, ',');
}

static bool read_min_latency(const char *value)
{
    ear_settings.selection.min_latency = take_number(&value, MAX_LATENCY);
    return ear_settings.selection.min_latency != EAR_UNSET && !*value;
}

static bool read_period(const char *value)
{
    if (strcasecmp(value, "adaptive") == 0) {
        ear_settings.selection.period = 0;
        return true;
    }
    int32_t period = take_number(&value, INT32_MAX / 2);
    int64_t variation = 0;
    if (*value == ',') {
        value++;
        variation = take_number(&value, INT32_MAX);
        if (*value == '%' && variation > 0)
            variation = period * variation / 100;
        value += *value == '%';
    }
    ear_settings.selection.period = period;
    ear_settings.period_variation = (int32_t)variation;
    return period > 0 && variation >= 0 && variation < period && !*value;
}

static bool read_regions(const char *value)
{
    int32_t choice = index_of(value, ear_region_choice_names, EAR_REGIONS_NAMED);
    ear_settings.regions = choice == EAR_UNSET ? EAR_REGIONS_NAMED : (enum ear_region_choice)choice;
    ear_settings.region_names = ear_copy_text(value);
    return true;
}

/* The engine that models caches reads it. */
static bool read_cache(const char *value)
{
    ear_settings.cache = ear_copy_text(value);
    return true;
}

static bool read_output(const char *value)
{
    ear_settings.output = ear_copy_text(value);
    for (const char *mark = value; (mark = strchr(mark, '%')); mark += 2)
        if (!mark[1] || !strchr("prh%", mark[1]))
            return false;
    return true;
}

static bool read_stage(const char *value)
{
    ear_settings.stage = ear_copy_text(value);
    return true;
}

/* As in 500K, 1.5G or 2GiB. */
static bool read_max_size(const char *value)
{
    static const char units[] = "KMGT";
    uint64_t digits = 0, divisor = 0;
    for (; (isdigit((unsigned char)*value) || (*value == '.' && !divisor)) && !(digits >> 56) &&
           !(divisor >> 56);
         value++) {
        divisor = *value == '.' ? 1 : divisor * 10;
        digits = *value == '.' ? digits : digits * 10 + (uint64_t)(*value - '0');
    }
    const char *unit = *value ? strchr(units, toupper((unsigned char)*value)) : NULL;
    value += unit != NULL;
    unsigned __int128 size = ((unsigned __int128)digits << (unit ? 10 * (unit - units + 1) : 0)) /
                             (divisor ? divisor : 1);
    ear_settings.max_size = size >> 62 ? (uint64_t)1 << 62 : (uint64_t)size;
    return size >= SMALLEST_MAX_SIZE &&
           (!*value || strcasecmp(value, "B") == 0 || (unit && strcasecmp(value, "iB") == 0));
}

/* Which of them can be had is found when the run starts. */
static bool read_counters(const char *value)
{
    ear_settings.counters = ear_copy_text(value);
    return true;
}

static bool read_energy(const char *value)
{
    ear_settings.skips_energy = strcasecmp(value, "off") == 0;
    return ear_settings.skips_energy || strcasecmp(value, "auto") == 0;
}

static const struct variable {
    const char *name;
    bool (*read)(const char *value);
    const char *choices;
    const char *words; /* those that a mistyped value may have been meant as */
} variables[] = {
    {"EAR_ENGINE", read_engine, "auto, pmu, probe, exact or off", "auto pmu probe exact off"},
    {"EAR_EVENT", read_event,
     "data, loads, stores, dtlb, icache, itlb, faults or one libpfm4 event", ""},
    {"EAR_MIN_LATENCY", read_min_latency, "a whole number from 0 to 4096", ""},
    {"EAR_PERIOD", read_period,
     "adaptive, N or N,VARIATION, where N is at least 1 and VARIATION is a "
     "smaller number or a percentage",
     "adaptive"},
    {"EAR_REGIONS", read_regions, "", ""},
    {"EAR_CACHE", read_cache, "", ""},
    {"EAR_COUNTERS", read_counters, "", ""},
    {"EAR_ENERGY", read_energy, "auto or off", "auto off"},
    {"EAR_MAX_SIZE", read_max_size, "a size of 16K or more, such as 500M or 2G", ""},
    {"EAR_RANKS", ear_choose_ranks, "all, or ranks of this job such as 0,8-15,0-1023:64", "all"},
    {"EAR_STAGE", read_stage, "", ""},
    {"EAR_OUTPUT", read_output,
     "a file name, in which %p is the process id, %r the rank, %h the host "
     "and %% a percent sign",
     ""},
};

/* Other software has names that start with EAR_, so only a near miss is worth a line. */
static void report_misspelt_variables(void)
{
    const size_t prefix = strlen("EAR_");
    char names[512] = "";
    for (size_t index = 0; index < sizeof variables / sizeof *variables; index++)
        snprintf(names + strlen(names), sizeof names - strlen(names), " %s",
                 variables[index].name + prefix);
    for (char **entry = environ; entry && *entry; entry++) {
        if (strncasecmp(*entry, "EAR_", prefix) != 0 && strncmp(*entry, "EARTRACE_", 9) != 0)
            continue;
        char name[EAR_LONGEST_WORD];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(*entry, "="), *entry);
        bool is_known = false;
        for (size_t index = 0; index < sizeof variables / sizeof *variables; index++)
            is_known |= strcmp(name, variables[index].name) == 0;
        struct ear_hint hint = ear_suggest(strchr(name, '_') + 1, names, "EAR_");
        if (!is_known && *hint.text)
            ear_say("ignoring the unknown variable %s%s", name, hint.text);
    }
}

bool ear_read_settings(void)
{
    ear_settings.binds_threads =
        getenv("OMP_PROC_BIND") || getenv("OMP_PLACES") || getenv("GOMP_CPU_AFFINITY");
    for (size_t index = 0; index < sizeof variables / sizeof *variables && !ear_settings.is_off;
         index++) {
        const struct variable *variable = &variables[index];
        const char *value = secure_getenv(variable->name);
        if (value && *value && !variable->read(value)) {
            ear_say("not tracing: %s=%s is not valid%s; use %s", variable->name, value,
                    ear_suggest(value, variable->words, "").text, variable->choices);
            return false;
        }
    }
    if (!ear_settings.is_off)
        report_misspelt_variables();
    return true;
}
