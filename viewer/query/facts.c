/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/query/facts.h"

#include "viewer/support/text.h"

static const struct standard_setting {
    const char *name;
    enum value_kind kind;
    const char *note;
} standard_settings[] = {
    {"program", VALUE_TEXT, NULL},
    {"engine", VALUE_TEXT, NULL},
    {"event", VALUE_TEXT, NULL},
    {"regions", VALUE_TEXT, NULL},
    {"period", VALUE_COUNT, NULL},
    {"min_latency", VALUE_COUNT, "in the latency unit"},
    {"latency_unit", VALUE_TEXT, NULL},
    {"lost", VALUE_COUNT, "samples, measured"},
    {"untimed", VALUE_COUNT, "samples, measured"},
    {"duration_ns", VALUE_NANOSECONDS, "measured"},
    {"covered_ns", VALUE_NANOSECONDS, "inside regions, measured"},
    {"unseen_ns", VALUE_NANOSECONDS, "of that in unseen code, estimated"},
    {"timer_hz", VALUE_COUNT, "measured"},
    {"timer_step", VALUE_COUNT, "ticks, measured"},
    {"line_size", VALUE_SIZE, NULL},
    {"page_size", VALUE_SIZE, NULL},
    {"host", VALUE_TEXT, NULL},
    {"rank", VALUE_ID, NULL},
    {"pid", VALUE_ID, NULL},
    {"start_time", VALUE_ID, "Unix seconds"},
    {"version", VALUE_TEXT, NULL},
};

/* Listed only where the trace has them. */
static const struct standard_setting other_numbers[] = {
    {"cpu_ns", VALUE_NANOSECONDS, "all threads, measured"},
    {"counted_events", VALUE_COUNT, "measured"},
    {"counted_loads", VALUE_COUNT, "measured"},
    {"counted_stores", VALUE_COUNT, "measured"},
    {"sampled_events", VALUE_COUNT, "estimated"},
    {"throttled", VALUE_COUNT, "times"},
    {"unscheduled_ns", VALUE_NANOSECONDS, "measured"},
    {"failed_samplers", VALUE_COUNT, NULL},
    {"first_sample_ns", VALUE_ID, NULL},
    {"last_level_ranks", VALUE_COUNT, NULL},
};

static struct fact standard_fact(const struct catalog *catalog,
                                 const struct standard_setting *setting)
{
    uint64_t number = catalog_number(catalog, setting->name);
    if (setting->kind == VALUE_TEXT || number == NOT_KNOWN)
        return (struct fact){setting->name, text_value(catalog_setting(catalog, setting->name)),
                             NULL};
    return (struct fact){setting->name, integer_value(setting->kind, number), setting->note};
}

static struct fact other_fact(const struct catalog *catalog, const struct setting *setting)
{
    for (size_t index = 0; index < ARRAY_SIZE(other_numbers); index++)
        if (text_equal(other_numbers[index].name, setting->name))
            return standard_fact(catalog, &other_numbers[index]);
    return (struct fact){setting->name, text_value(setting->text), NULL};
}

static bool is_among(const struct fact *facts, size_t count, const char *name)
{
    for (size_t index = 0; index < count; index++)
        if (text_equal(facts[index].name, name))
            return true;
    return false;
}

fact_list run_facts(const struct trace *trace)
{
    const struct catalog *catalog = &trace->catalog;
    const struct fact counted[] = {
        {"samples", integer_value(VALUE_COUNT, trace->samples), "measured"},
        {"threads", integer_value(VALUE_COUNT, catalog->thread_count), "measured"},
        {"processes", integer_value(VALUE_COUNT, catalog->processes.entries.count), NULL},
        {"complete", integer_value(VALUE_BOOLEAN, trace_is_complete(trace)), NULL},
        {"file_size", integer_value(VALUE_SIZE, trace_size(trace)), NULL},
        {"damaged_bytes", integer_value(VALUE_COUNT, trace_damaged_bytes(trace)), NULL},
    };
    fact_list facts = {0};
    for (size_t index = 0; index < ARRAY_SIZE(counted); index++)
        LIST_ADD(facts, counted[index]);
    for (size_t index = 0; index < ARRAY_SIZE(standard_settings); index++)
        LIST_ADD(facts, standard_fact(catalog, &standard_settings[index]));

    size_t standard_count = facts.count;
    for (size_t index = 0; index < catalog->settings.entries.count; index++) {
        const struct setting *setting = catalog->settings.entries.items[index];
        if (!is_among(facts.items, standard_count, setting->name))
            LIST_ADD(facts, other_fact(catalog, setting));
    }
    return facts;
}

static struct value share(const struct trace *trace, const char *part_name, const char *whole_name)
{
    uint64_t part = catalog_number(&trace->catalog, part_name);
    uint64_t whole = catalog_number(&trace->catalog, whole_name);
    if (part == NOT_KNOWN || whole == NOT_KNOWN || whole == 0)
        return text_value(NULL);
    return real_value(VALUE_PERCENT, 100 * (double)MIN(part, whole) / (double)whole);
}

struct value covered_share(const struct trace *trace)
{
    return share(trace, "covered_ns", "duration_ns");
}

struct value unseen_share(const struct trace *trace)
{
    return share(trace, "unseen_ns", "covered_ns");
}

const char *latency_unit(const struct trace *trace)
{
    const char *unit = catalog_setting(&trace->catalog, "latency_unit");
    return unit ? unit : "unknown units";
}

const char *weight_name(const struct trace *trace)
{
    static const char *const known[] = {"data", "loads", "stores", "dtlb", "icache", "itlb"};
    const char *event = catalog_setting(&trace->catalog, "event");
    for (size_t index = 0; index < ARRAY_SIZE(known); index++)
        if (!event || text_equal(event, known[index]))
            return "accesses";
    return text_equal(event, "faults") ? "page faults" : "events";
}
