/* SPDX-License-Identifier: GPL-3.0-or-later */
/* week REGIONS: runs the timeline for a week by a clock of its own, which ticks once a millisecond.
   The node draws 100 W, and each region runs half of the time. Prints a Tcl dictionary. */
#include <stdlib.h>

#include "runtime/run.h"

static uint64_t clock_ms = 1;
#define ear_ticks() clock_ms
#include "runtime/energy/timeline.c" // NOLINT(bugprone-suspicious-include)

enum { WEEK_MS = 7 * 24 * 3600 * 1000, NS_PER_MS = 1000000, WATTS = 100 };

struct ear_run ear_run = {.start_ticks = 1, .ticks_per_ms = 1};
struct ear_settings ear_settings;

static struct ear_meter *meters;
static double longest_unread_s, joules, sensed_s, region_s, longest_interval_s;
static unsigned rows;

void ear_read_sensors(struct ear_sensors *sensors, double seconds,
                      double microjoules[EAR_COMPONENTS])
{
    longest_unread_s = seconds > longest_unread_s ? seconds : longest_unread_s;
    if (sensors->count)
        microjoules[EAR_NODE] = seconds * WATTS * 1e6;
}

bool ear_add_row(struct ear_encoder *encoder, enum ear_table table, const struct ear_cell *cells,
                 uint32_t count)
{
    double seconds = 0, value = 0;
    bool is_region = false;
    for (const struct ear_cell *cell = cells; cell < cells + count; cell++) {
        seconds = cell->column == EAR_COLUMN_PERIOD ? (double)cell->number / 1e9 : seconds;
        value = cell->column == EAR_COLUMN_VALUE ? (double)cell->number : value;
        is_region |= cell->column == EAR_COLUMN_REGION && cell->number;
    }
    rows++;
    longest_interval_s = seconds > longest_interval_s ? seconds : longest_interval_s;
    region_s += is_region ? value / 1e9 : 0;
    joules += is_region ? 0 : value / 1e6;
    sensed_s += is_region ? 0 : seconds;
    (void)encoder, (void)table;
    return true;
}

void ear_find_hwmon(struct ear_sensors *sensors)
{
    sensors->items[sensors->count++] =
        (struct ear_sensor){.source = "hwmon", .component = EAR_NODE};
}

// clang-format off
void ear_find_cray(struct ear_sensors *sensors) { (void)sensors; }
void ear_find_rapl(struct ear_sensors *sensors) { (void)sensors; }
struct ear_nvml_outcome ear_find_gpus(struct ear_sensors *sensors) { (void)sensors; abort(); }
bool ear_load_nvml(void) { return false; }
uint64_t ear_frequency_khz(void) { return 0; }
bool ear_clerk_run(bool (*task)(void *), void *argument) { return task(argument); }
void ear_define_info(const char *name, const char *text) { (void)name, (void)text; }
bool ear_end_rows(struct ear_encoder *encoder) { (void)encoder; return true; }
void *ear_allocate(size_t size) { return calloc(1, size); }
uint64_t ear_nanoseconds(uint64_t ticks) { return ticks * NS_PER_MS; }
uint64_t ear_time_of(uint64_t ticks) { return ear_nanoseconds(ticks - 1); }
struct ear_meter *ear_first_meter(void) { return meters; }
uint64_t ear_meter_ticks(const struct ear_meter *meter, uint64_t now) { (void)meter; return now / 2; }
// clang-format on

int main(int argc, char **argv)
{
    uint32_t regions = argc == 2 ? (uint32_t)strtoul(argv[1], NULL, 10) : 1;
    for (uint32_t id = 1; id <= regions; id++) {
        struct ear_region *region = ear_allocate(sizeof *region);
        struct ear_meter *meter = ear_allocate(sizeof *meter);
        *region = (struct ear_region){.id = id};
        *meter = (struct ear_meter){.next = meters, .region = region};
        meters = meter;
    }
    ear_timeline_prepare();
    ear_timeline_start();
    while (clock_ms <= WEEK_MS)
        clock_ms += ear_timeline_advance(false);
    ear_timeline_advance(true);
    ear_timeline_write(NULL, true);
    printf("rows %u joules %f sensed %f region %f unread %f interval %f\n", rows, joules, sensed_s,
           region_s / regions, longest_unread_s, longest_interval_s);
}
