/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which sources of energy readings this user can read. */
#include <dlfcn.h>
#include <errno.h>
#include <glob.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "runtime/pmu/sysfs.h"
#include "viewer/doctor/checks.h"

struct file_source {
    const char *name;
    const char *pattern; /* under sysfs */
    const char *absence, *cure_for_absence, *cure_for_refusal;
};

static const struct file_source rapl = {
    "rapl", "class/powercap/intel-rapl:*/energy_uj",
    "there are no RAPL zones, as in virtual machines and on Arm",
    "run on bare metal, with the module intel_rapl_msr loaded",
    "have root make energy_uj readable, or run 'sysctl kernel.perf_event_paranoid=0'"};

static const struct file_source hwmon = {
    "hwmon", "class/hwmon/*/{,device/}{energy*_input,power*_input,power*_average}",
    "no hwmon sensor gives energy or power",
    "if the machine has a meter, load its module, such as acpi_power_meter",
    "have root make the sensor readable"};

static const struct file_source cray = {"cray", "cray/pm_counters/energy",
                                        "there are no Cray pm_counters",
                                        "run on a compute node of an HPE Cray system",
                                        "ask the administrator to make pm_counters readable"};

static void check_files(check_list *checks, const struct file_source *source)
{
    char *pattern = concat(pmu_sysfs_root(), "/", source->pattern, NULL);
    glob_t found = {0};
    glob(pattern, GLOB_BRACE, NULL, &found);
    size_t index = 0;
    char text[PMU_TEXT_SIZE];
    while (index < found.gl_pathc && !pmu_read_line(text, "%s", found.gl_pathv[index]))
        index++;

    if (found.gl_pathc == 0)
        add_check(checks, CHECK_ENERGY, source->name, source->cure_for_absence, "%s",
                  source->absence);
    else if (index == found.gl_pathc)
        add_check(checks, CHECK_ENERGY, source->name, source->cure_for_refusal,
                  "cannot read %s: %s", found.gl_pathv[index - 1], strerror(errno));
    else
        add_check(checks, CHECK_ENERGY, source->name, NULL, "%s", found.gl_pathv[index]);
    globfree(&found);
    free(pattern);
}

/* It counts for a whole socket, on one of its cores. */
static bool can_open_power_event(void)
{
    struct perf_event_attr attr = {.size = sizeof attr};
    if (!pmu_encode_alias(&attr, "power", "energy-pkg"))
        return false;
    long file = syscall(SYS_perf_event_open, &attr, -1, (int)pmu_number("power", "cpumask", 0), -1,
                        PERF_FLAG_FD_CLOEXEC);
    return file >= 0 && close((int)file) == 0;
}

/* Returns NVML's status, which is 0 for success. */
static int read_first_gpu(void *library, bool *has_gpu)
{
    int (*start)(void) = (int (*)(void))dlsym(library, "nvmlInit_v2");
    int (*find)(unsigned, void **) =
        (int (*)(unsigned, void **))dlsym(library, "nvmlDeviceGetHandleByIndex_v2");
    int (*read_power)(void *, unsigned *) =
        (int (*)(void *, unsigned *))dlsym(library, "nvmlDeviceGetPowerUsage");
    void *gpu = NULL;
    unsigned milliwatts = 0;
    int status = start && find && read_power ? start() : -1;
    status = status ? status : find(0, &gpu);
    *has_gpu = status == 0;
    return status ? status : read_power(gpu, &milliwatts);
}

static void check_nvml(check_list *checks)
{
    void *library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
    bool has_gpu = false;
    int status = library ? read_first_gpu(library, &has_gpu) : 0;
    if (!library)
        add_check(checks, CHECK_ENERGY, "nvml", "if there is an NVIDIA GPU, install its driver",
                  "libnvidia-ml.so.1 is not installed");
    else if (!has_gpu)
        add_check(checks, CHECK_ENERGY, "nvml",
                  "load the driver, and give the job or container a GPU",
                  "NVML finds no GPU (its error %d)", status);
    else if (status)
        add_check(checks, CHECK_ENERGY, "nvml", "use a whole GPU of the Volta generation or later",
                  "the GPU does not tell its power (NVML's error %d)", status);
    else
        add_check(checks, CHECK_ENERGY, "nvml", NULL, "the power of NVIDIA GPUs");
}

void check_energy(check_list *checks)
{
    if (can_open_power_event())
        add_check(checks, CHECK_ENERGY, rapl.name, NULL, "the perf event power/energy-pkg");
    else
        check_files(checks, &rapl);
    check_files(checks, &hwmon);
    check_files(checks, &cray);
    check_nvml(checks);
}
