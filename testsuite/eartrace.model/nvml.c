/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Stands in for NVML: a GPU that counts the energy of 200 W, and an older one that tells 50 W. */
#include <stdint.h>
#include <time.h>

enum { NOT_SUPPORTED = 3 };

int nvmlInit_v2(void)
{
    return 0;
}

int nvmlDeviceGetCount_v2(unsigned *count)
{
    *count = 2;
    return 0;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, void **device)
{
    *device = (void *)(uintptr_t)index;
    return 0;
}

int nvmlDeviceGetTotalEnergyConsumption(void *device, unsigned long long *millijoules)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    *millijoules = (uint64_t)now.tv_sec * 200000 + (uint64_t)now.tv_nsec / 5000;
    return device ? NOT_SUPPORTED : 0;
}

int nvmlDeviceGetPowerUsage(void *device, unsigned *milliwatts)
{
    *milliwatts = device ? 50000 : 1;
    return 0;
}
