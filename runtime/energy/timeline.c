/* SPDX-License-Identifier: MIT */
#include "runtime/energy/timeline.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "runtime/clerk.h"
#include "runtime/clock.h"
#include "runtime/counters/counts.h"
#include "runtime/energy/nvml.h"
#include "runtime/memory.h"
#include "runtime/row_writer.h"
#include "runtime/run.h"

/* An interval is a part of the run so far, and a larger one if it has many rows. So the rows grow
   only with the logarithm of the run's length. */
#define INTERVALS_PER_RUN 500
#define FEWEST_INTERVALS_PER_RUN 4
#define ROWS_PER_RUN 20000
#define SENSED_INTERVAL_MS 100
#define PLAIN_INTERVAL_MS 250
/* Sensors are read within a long interval too: RAPL can wrap in three minutes. */
#define LONGEST_POLL_MS 1000

struct row {
    struct row *next;
    const char *name;
    uint64_t end_ticks, ticks, value;
    uint32_t region;
};

static const char *const sensed_names[] = {EAR_SENSED_NAMES};

/* Of the current interval. */
struct sums {
    double microjoules[EAR_COMPONENTS]; /* negative: not known */
    uint64_t khz, khz_readings;
};

static struct {
    struct row *first, **end, **unwritten;
    uint64_t last_ticks, sensed_ticks, polled_ticks, start_unix_ns;
    uint64_t row_count; /* of the last interval */
    struct sums sums;
    char host[HOST_NAME_MAX + 1];
    /* Files are read on the clerk's thread. NVML shares its descriptors with the program. */
    struct ear_sensors files, gpus;
    bool has_frequency, has_sought_gpus;
} timeline;

struct reading {
    double seconds, microjoules[EAR_COMPONENTS];
    uint64_t khz;
};

static void add_row(const char *name, uint32_t region, uint64_t start, uint64_t end, uint64_t value)
{
    struct row *row = ear_allocate(sizeof *row);
    if (!row)
        return;
    *row = (struct row){NULL, name, end, end - start, value, region};
    *timeline.end = row;
    timeline.end = &row->next;
    timeline.row_count++;
}

static bool read_files(void *argument)
{
    struct reading *reading = argument;
    ear_read_sensors(&timeline.files, reading->seconds, reading->microjoules);
    reading->khz = timeline.has_frequency ? ear_frequency_khz() : 0;
    return true;
}

static bool find_files(void *unused)
{
    (void)unused;
    ear_find_cray(&timeline.files);
    ear_find_rapl(&timeline.files);
    ear_find_hwmon(&timeline.files);
    timeline.has_frequency = ear_frequency_khz() > 0;
    return read_files(&(struct reading){0});
}

static void describe_sources(const struct ear_sensors *sensors)
{
    for (uint32_t index = 0; index < sensors->count; index++) {
        char name[32];
        snprintf(name, sizeof name, "%s_energy_source",
                 sensed_names[sensors->items[index].component]);
        ear_define_info(name, sensors->items[index].source);
    }
}

/* NVML does not survive a fork, and the parent reads the same GPUs. */
void ear_timeline_prepare(void)
{
    timeline.has_sought_gpus = ear_run.is_child || ear_settings.skips_energy || !ear_load_nvml();
}

void ear_timeline_start(void)
{
    timeline.first = NULL;
    timeline.end = timeline.unwritten = &timeline.first;
    timeline.last_ticks = ear_run.start_ticks;
    timeline.files.count = timeline.gpus.count = 0;
    gethostname(timeline.host, sizeof timeline.host - 1);
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    timeline.start_unix_ns =
        (uint64_t)now.tv_sec * 1000000000u + (uint64_t)now.tv_nsec - ear_time_of(ear_ticks());
    if (!ear_settings.skips_energy)
        ear_clerk_run(find_files, NULL);
    timeline.sums = (struct sums){0};
    timeline.sensed_ticks = timeline.polled_ticks = ear_ticks();
    describe_sources(&timeline.files);
}

/* Starting NVML can take a second, which a brief program should not have to wait for. */
static void seek_gpus(void)
{
    timeline.has_sought_gpus = true;
    for (uint32_t index = 0; index < timeline.files.count; index++)
        if (timeline.files.items[index].component == EAR_GPU)
            return;
    ear_find_gpus(&timeline.gpus);
    describe_sources(&timeline.gpus);
}

static void poll_sensors(void)
{
    uint64_t now = ear_ticks();
    double seconds = (double)ear_nanoseconds(now - timeline.polled_ticks) / 1e9;
    struct reading reading = {seconds, {-1, -1, -1, -1}, 0};
    if (timeline.files.count > 0 || timeline.has_frequency)
        ear_clerk_run(read_files, &reading);
    ear_read_sensors(&timeline.gpus, seconds, reading.microjoules);
    timeline.polled_ticks = now;
    for (enum ear_component component = 0; component < EAR_COMPONENTS; component++) {
        double *sum = &timeline.sums.microjoules[component], more = reading.microjoules[component];
        *sum = *sum < 0 || more < 0 ? -1 : *sum + more;
    }
    timeline.sums.khz += reading.khz;
    timeline.sums.khz_readings += reading.khz > 0;
}

static void add_readings(void)
{
    poll_sensors();
    uint64_t start = timeline.sensed_ticks, end = timeline.sensed_ticks = timeline.polled_ticks;
    struct sums sums = timeline.sums;
    timeline.sums = (struct sums){0};
    for (enum ear_component component = 0; component < EAR_COMPONENTS; component++)
        if (sums.microjoules[component] >= 0)
            add_row(sensed_names[component], 0, start, end, (uint64_t)sums.microjoules[component]);
    if (sums.khz_readings)
        add_row(sensed_names[EAR_COMPONENTS], 0, start, end, sums.khz / sums.khz_readings);
}

/* A region ran for as long as the thread that spent most time in it, of those that began it. */
static void add_regions(uint64_t now)
{
    uint64_t length = now - timeline.last_ticks;
    for (struct ear_meter *meter = ear_first_meter(); meter; meter = meter->next) {
        uint64_t ticks = meter->is_joined ? 0 : ear_meter_ticks(meter, now);
        uint64_t gain = ticks > meter->reported_ticks ? ticks - meter->reported_ticks : 0;
        gain = gain < length ? gain : length;
        meter->reported_ticks += gain;
        if (gain > meter->region->recent_ticks)
            ((struct ear_region *)meter->region)->recent_ticks = gain;
    }
    for (const struct ear_meter *meter = ear_first_meter(); meter; meter = meter->next) {
        struct ear_region *region = (struct ear_region *)meter->region;
        if (region->recent_ticks == 0)
            continue;
        add_row(EAR_COUNT_TIME, region->id, timeline.last_ticks, now,
                ear_nanoseconds(region->recent_ticks));
        region->recent_ticks = 0;
    }
    timeline.last_ticks = now;
}

unsigned ear_timeline_advance(bool is_last)
{
    bool is_sensed = timeline.files.count + timeline.gpus.count > 0 || !timeline.has_sought_gpus;
    uint64_t now = ear_ticks(), rate = ear_run.ticks_per_ms,
             age = (now - ear_run.start_ticks) / rate;
    uint64_t poll = ear_clamp(age / INTERVALS_PER_RUN,
                              is_sensed ? SENSED_INTERVAL_MS : PLAIN_INTERVAL_MS, LONGEST_POLL_MS);
    uint64_t since_poll = (now - timeline.polled_ticks) / rate;
    if (!is_last && since_poll < poll - poll / 8)
        return (unsigned)(poll - since_poll);
    uint64_t intervals = ear_clamp(ROWS_PER_RUN / (timeline.row_count + 1),
                                   FEWEST_INTERVALS_PER_RUN, INTERVALS_PER_RUN);
    if (!is_last && (now - timeline.last_ticks) / rate + poll / 2 < age / intervals) {
        poll_sensors();
        return (unsigned)poll;
    }
    timeline.row_count = 0;
    add_regions(now);
    if (!is_last && !timeline.has_sought_gpus)
        seek_gpus();
    add_readings();
    return (unsigned)poll;
}

bool ear_timeline_write(struct ear_encoder *encoder, bool is_anew)
{
    for (const struct row *row = is_anew ? timeline.first : *timeline.unwritten; row;
         row = row->next) {
        uint64_t end = ear_time_of(row->end_ticks);
        if (!EAR_ADD_ROW(encoder, EAR_TABLE_TIMELINE, EAR_TEXT(TEXT, timeline.host),
                         EAR_NUMBER(EPOCH, timeline.start_unix_ns + end),
                         EAR_NUMBER(PERIOD, end - ear_time_of(row->end_ticks - row->ticks)),
                         EAR_TEXT(NAME, row->name), EAR_NUMBER(REGION, row->region),
                         EAR_NUMBER(VALUE, row->value)))
            return false;
    }
    timeline.unwritten = timeline.end;
    return ear_end_rows(encoder);
}
