/* SPDX-License-Identifier: MIT */
#include "runtime/energy/sensors.h"

#include <fnmatch.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define MOST_DEVICES 64 /* zones or hwmon devices, whose numbers may have gaps */
#define MOST_SUBZONES 8
#define CORES_READ 8
#define MICRO 1e6

static bool read_file(const struct ear_sensor *sensor, uint64_t *value)
{
    char text[PMU_TEXT_SIZE], *end = text;
    if (pmu_read_line(text, "%s/%s", pmu_sysfs_root(), sensor->path))
        *value = strtoull(text, &end, 10);
    return end > text && *text != '-';
}

static bool read_event(const struct ear_sensor *sensor, uint64_t *value)
{
    return read(sensor->file, value, sizeof *value) == sizeof *value;
}

static bool has_other_source(const struct ear_sensors *sensors, const struct ear_sensor *sensor)
{
    for (uint32_t index = 0; index < sensors->count; index++)
        if (sensors->items[index].component == sensor->component &&
            strcmp(sensors->items[index].source, sensor->source) != 0)
            return true;
    return false;
}

bool ear_add_sensor(struct ear_sensors *sensors, struct ear_sensor sensor)
{
    if (has_other_source(sensors, &sensor) || sensors->count == EAR_MAX_SENSORS ||
        !sensor.read(&sensor, &sensor.last))
        return false;
    sensors->items[sensors->count++] = sensor;
    return true;
}

static __attribute__((format(printf, 3, 4))) bool
add_file(struct ear_sensors *sensors, struct ear_sensor sensor, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sensor.path, sizeof sensor.path, format, arguments);
    va_end(arguments);
    sensor.read = read_file;
    return ear_add_sensor(sensors, sensor);
}

void ear_find_cray(struct ear_sensors *sensors)
{
    static const char *const prefixes[EAR_COMPONENTS] = {"", "cpu_", "memory_", "accel_"};
    struct ear_sensor sensor = {.source = "cray", .unit = MICRO};
    bool is_taken = false;
    for (enum ear_component component = 0; component < EAR_COMPONENTS; component++) {
        sensor.component = component;
        is_taken = add_file(sensors, sensor, "cray/pm_counters/%senergy", prefixes[component]);
    }
    for (unsigned number = 0;
         !is_taken && add_file(sensors, sensor, "cray/pm_counters/accel%u_energy", number);)
        number++;
}

/* The core and uncore zones are parts of a package. Returns whether there is such a zone. */
static bool add_zone(struct ear_sensors *sensors, const char *zone)
{
    char name[PMU_TEXT_SIZE], range[PMU_TEXT_SIZE];
    if (!pmu_read_line(name, "%s/class/powercap/%s/name", pmu_sysfs_root(), zone))
        return false;
    pmu_read_line(range, "%s/class/powercap/%s/max_energy_range_uj", pmu_sysfs_root(), zone);
    enum ear_component component = fnmatch("package-*", name, 0) == 0 ? EAR_CPU
                                   : strcmp(name, "dram") == 0        ? EAR_MEMORY
                                   : strcmp(name, "psys") == 0        ? EAR_NODE
                                                                      : EAR_COMPONENTS;
    if (component != EAR_COMPONENTS)
        add_file(
            sensors,
            (struct ear_sensor){"rapl", component, .unit = 1, .range = strtoull(range, NULL, 10)},
            "class/powercap/%s/energy_uj", zone);
    return true;
}

static void find_powercap(struct ear_sensors *sensors)
{
    char zone[32];
    for (unsigned number = 0; number < MOST_DEVICES; number++) {
        snprintf(zone, sizeof zone, "intel-rapl:%x", number);
        if (!add_zone(sensors, zone))
            return;
        for (unsigned part = 0; part < MOST_SUBZONES; part++) {
            snprintf(zone, sizeof zone, "intel-rapl:%x:%x", number, part);
            add_zone(sensors, zone);
        }
    }
}

static bool add_power_event(struct ear_sensors *sensors, struct ear_sensor sensor,
                            struct perf_event_attr *attr, long core)
{
    sensor.file = (int)syscall(SYS_perf_event_open, attr, -1, (int)core, -1, PERF_FLAG_FD_CLOEXEC);
    bool is_taken = sensor.file >= 0 && ear_add_sensor(sensors, sensor);
    if (sensor.file >= 0 && !is_taken)
        close(sensor.file);
    return is_taken;
}

/* Each counts 2^-32 J for a socket, on a core of the list in cpumask, such as 0,28 or 0-1. The
   platform's is the same on all. */
static void add_power_events(struct ear_sensors *sensors, enum ear_component component,
                             const char *alias)
{
    struct ear_sensor sensor = {"perf", component, .unit = MICRO * 0x1p-32, .read = read_event};
    struct perf_event_attr attr = {.size = sizeof attr};
    char cores[PMU_TEXT_SIZE], *rest = cores;
    if (has_other_source(sensors, &sensor) || !pmu_encode_alias(&attr, "power", alias) ||
        !pmu_read("power", "cpumask", cores))
        return;
    for (char *range; (range = strsep(&rest, ","));) {
        long core = strtol(range, &range, 10);
        for (long last = *range == '-' ? strtol(range + 1, NULL, 10) : core; core <= last; core++)
            if (!add_power_event(sensors, sensor, &attr, core) || component == EAR_NODE)
                return;
    }
}

/* Only chips of which it is known what they measure. An energy count is better than a power. */
static void add_chip(struct ear_sensors *sensors, const char *folder)
{
    char name[PMU_TEXT_SIZE], label[PMU_TEXT_SIZE];
    const char *root = pmu_sysfs_root();
    if (!pmu_read_line(name, "%s/%s/name", root, folder) &&
        !pmu_read_line(name, "%s/%s/device/name", root, folder))
        return;
    struct ear_sensor sensor = {.source = "hwmon", .component = EAR_CPU, .unit = 1};
    if (strcmp(name, "amd_energy") == 0 || strcmp(name, "zenergy") == 0) {
        for (unsigned number = 1;
             pmu_read_line(label, "%s/%s/energy%u_label", root, folder, number); number++)
            if (fnmatch("Esocket*", label, 0) == 0)
                add_file(sensors, sensor, "%s/energy%u_input", folder, number);
        return;
    }
    bool is_gpu =
        strcmp(name, "amdgpu") == 0 || strcmp(name, "i915") == 0 || strcmp(name, "xe") == 0;
    if (!is_gpu && strcmp(name, "power_meter") != 0)
        return;
    static const char *const files[] = {"energy1_input", "power1_input", "power1_average",
                                        "device/power1_average"};
    sensor.component = is_gpu ? EAR_GPU : EAR_NODE;
    for (size_t index = 0; index < sizeof files / sizeof *files; index++) {
        sensor.gives_power = index > 0;
        if (add_file(sensors, sensor, "%s/%s", folder, files[index]))
            return;
    }
}

void ear_find_rapl(struct ear_sensors *sensors)
{
    find_powercap(sensors);
    add_power_events(sensors, EAR_NODE, "energy-psys");
    add_power_events(sensors, EAR_CPU, "energy-pkg");
    add_power_events(sensors, EAR_MEMORY, "energy-ram");
}

/* One ACPI meter is the node's. Several are of parts of it, which may overlap. */
static void drop_partial_meters(struct ear_sensors *sensors, uint32_t first)
{
    uint32_t meters = 0, count = sensors->count;
    for (uint32_t index = first; index < count; index++)
        meters += sensors->items[index].component == EAR_NODE;
    sensors->count = first;
    for (uint32_t index = first; index < count; index++)
        if (meters == 1 || sensors->items[index].component != EAR_NODE)
            sensors->items[sensors->count++] = sensors->items[index];
}

void ear_find_hwmon(struct ear_sensors *sensors)
{
    char folder[PMU_TEXT_SIZE];
    uint32_t first = sensors->count;
    snprintf(folder, sizeof folder, "%s/class/hwmon", pmu_sysfs_root());
    for (unsigned number = access(folder, F_OK) == 0 ? 0 : MOST_DEVICES; number < MOST_DEVICES;
         number++) {
        snprintf(folder, sizeof folder, "class/hwmon/hwmon%u", number);
        add_chip(sensors, folder);
    }
    drop_partial_meters(sensors, first);
}

static double read_sensor(struct ear_sensor *sensor, double seconds)
{
    uint64_t last = sensor->last;
    bool had_last = sensor->has_last;
    sensor->has_last = sensor->read(sensor, &sensor->last);
    if (!had_last || !sensor->has_last)
        return -1;
    if (sensor->gives_power)
        return sensor->unit * seconds * ((double)last + (double)sensor->last) / 2;
    if (sensor->last >= last)
        return sensor->unit * (double)(sensor->last - last);
    /* A counter that falls by little has not gone round. */
    bool has_wrapped = last <= sensor->range && last - sensor->last > sensor->range / 2;
    return has_wrapped ? sensor->unit * (double)(sensor->range - last + sensor->last) : -1;
}

void ear_read_sensors(struct ear_sensors *sensors, double seconds,
                      double microjoules[EAR_COMPONENTS])
{
    uint32_t seen = 0;
    for (struct ear_sensor *sensor = sensors->items; sensor < sensors->items + sensors->count;
         sensor++) {
        double energy = read_sensor(sensor, seconds), *sum = &microjoules[sensor->component];
        double before = seen >> sensor->component & 1 ? *sum : 0;
        *sum = energy < 0 || before < 0 ? -1 : before + energy;
        seen |= 1u << sensor->component;
    }
}

uint64_t ear_frequency_khz(void)
{
    static unsigned turn;
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return 0;
    unsigned step = ((unsigned)CPU_COUNT(&allowed) + CORES_READ - 1) / CORES_READ, place = turn++;
    uint64_t sum = 0, count = 0;
    char text[PMU_TEXT_SIZE];
    for (size_t core = 0; core < CPU_SETSIZE; core++)
        if (CPU_ISSET(core, &allowed) && place++ % step == 0 &&
            pmu_read_line(text, "%s/devices/system/cpu/cpu%zu/cpufreq/scaling_cur_freq",
                          pmu_sysfs_root(), core)) {
            sum += strtoull(text, NULL, 10);
            count++;
        }
    return count ? sum / count : 0;
}
