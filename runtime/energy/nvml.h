/* SPDX-License-Identifier: MIT */
/* NVIDIA's GPUs, through its management library if that is installed. Not for hooks. */
#ifndef EAR_ENERGY_NVML_H
#define EAR_ENERGY_NVML_H

#include "runtime/energy/sensors.h"

/* Returns whether it is installed. Not on a thread of our own, which could wait for the loader's
   lock while the program waits for it. */
bool ear_load_nvml(void);

struct ear_nvml_outcome {
    bool has_gpu;
    int status; /* NVML's last error, or 0 */
};

/* Once it is loaded. */
struct ear_nvml_outcome ear_find_gpus(struct ear_sensors *sensors);

#endif
