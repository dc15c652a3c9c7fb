/* SPDX-License-Identifier: MIT */
/* The node's sensors of energy, power and frequency. For one thread; not for hooks. */
#ifndef EAR_ENERGY_SENSORS_H
#define EAR_ENERGY_SENSORS_H

#include <stdbool.h>
#include <stdint.h>

#include "runtime/pmu/sysfs.h"

/* In the order of EAR_SENSED_NAMES. */
enum ear_component { EAR_NODE, EAR_CPU, EAR_MEMORY, EAR_GPU, EAR_COMPONENTS };

struct ear_sensor {
    const char *source;
    enum ear_component component;
    bool gives_power;
    double unit;    /* in microjoules or microwatts */
    uint64_t range; /* at which it wraps; 0: it does not */
    bool (*read)(const struct ear_sensor *sensor, uint64_t *value);
    char path[PMU_TEXT_SIZE];
    void *device;
    int file;

    bool has_last;
    uint64_t last;
};

#define EAR_MAX_SENSORS 64

struct ear_sensors {
    uint32_t count;
    struct ear_sensor items[EAR_MAX_SENSORS];
};

/* Takes the sensor if it can be read, and no other source has its component. Returns whether
   it did. */
bool ear_add_sensor(struct ear_sensors *sensors, struct ear_sensor sensor);

/* The best source first. RAPL is read through powercap, or else through perf. */
void ear_find_cray(struct ear_sensors *sensors);
void ear_find_rapl(struct ear_sensors *sensors);
void ear_find_hwmon(struct ear_sensors *sensors);

/* Sets the microjoules since the last reading, `seconds` ago, of each component that has sensors.
   Negative if one of them gave no answer, or started again. */
void ear_read_sensors(struct ear_sensors *sensors, double seconds,
                      double microjoules[EAR_COMPONENTS]);

/* The mean over a few of the cores that the process may use; 0 if the kernel does not tell. */
uint64_t ear_frequency_khz(void);

#endif
