/* SPDX-License-Identifier: MIT */
#include "runtime/energy/nvml.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#define MILLI 1e3
#define NOT_IN_LIBRARY 13 /* NVML_ERROR_FUNCTION_NOT_FOUND */
#define BIND(pointer, name) ((pointer) = (__typeof__(pointer))dlsym(library, name))

static int (*start)(void), (*count_devices)(unsigned *count);
static int (*find_device)(unsigned index, void **device);
static int (*energy_of)(void *device, unsigned long long *millijoules);
static int (*power_of)(void *device, unsigned *milliwatts);

static struct gpu {
    void *device;
    bool gives_power;
    int status;
    uint64_t value;
} gpus[EAR_MAX_SENSORS];
static unsigned gpu_count;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pid_t owner;
static bool is_closed;

static void ask(struct gpu *gpu)
{
    unsigned long long millijoules = 0;
    unsigned milliwatts = 0;
    if (gpu->gives_power)
        gpu->status = power_of ? power_of(gpu->device, &milliwatts) : NOT_IN_LIBRARY;
    else
        gpu->status = energy_of ? energy_of(gpu->device, &millijoules) : NOT_IN_LIBRARY;
    gpu->value = millijoules + milliwatts;
}

/* NVML's destructors run before ours, so the last reading is taken before them all. */
static void close_nvml(void)
{
    if (getpid() != owner)
        return;
    pthread_mutex_lock(&lock);
    for (unsigned index = 0; !is_closed && index < gpu_count; index++)
        ask(&gpus[index]);
    is_closed = true;
    pthread_mutex_unlock(&lock);
}

static bool read_gpu(const struct ear_sensor *sensor, uint64_t *value)
{
    struct gpu *gpu = sensor->device;
    pthread_mutex_lock(&lock);
    if (!is_closed)
        ask(gpu);
    *value = gpu->value;
    bool is_read = gpu->status == 0;
    pthread_mutex_unlock(&lock);
    return is_read;
}

bool ear_load_nvml(void)
{
    void *library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
    if (library) {
        BIND(start, "nvmlInit_v2");
        BIND(count_devices, "nvmlDeviceGetCount_v2");
        BIND(find_device, "nvmlDeviceGetHandleByIndex_v2");
        BIND(energy_of, "nvmlDeviceGetTotalEnergyConsumption");
        BIND(power_of, "nvmlDeviceGetPowerUsage");
        owner = getpid();
        atexit(close_nvml);
    }
    dlerror(); /* or the program would find our failure there */
    return library;
}

/* GPUs before Volta tell only their power. */
static int find_devices(void)
{
    unsigned count = 0;
    int status = start && count_devices && find_device ? start() : NOT_IN_LIBRARY;
    status = status ? status : count_devices(&count);
    for (unsigned index = 0; index < count && gpu_count < EAR_MAX_SENSORS; index++) {
        struct gpu *gpu = &gpus[gpu_count];
        status = find_device(index, &gpu->device);
        if (status != 0)
            continue;
        ask(gpu);
        gpu->gives_power = gpu->status != 0;
        gpu_count++;
    }
    atexit(close_nvml); /* again, to come before those that starting it has added */
    return status;
}

struct ear_nvml_outcome ear_find_gpus(struct ear_sensors *sensors)
{
    pthread_mutex_lock(&lock);
    int status = is_closed ? 0 : find_devices();
    pthread_mutex_unlock(&lock);
    for (struct gpu *gpu = gpus; gpu < gpus + gpu_count; gpu++) {
        ear_add_sensor(sensors, (struct ear_sensor){"nvml", EAR_GPU, gpu->gives_power, MILLI,
                                                    .read = read_gpu, .device = gpu});
        status = gpu->status;
    }
    return (struct ear_nvml_outcome){gpu_count > 0, status};
}
