/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which sources of energy readings this user can read. */
#include <errno.h>
#include <glob.h>
#include <string.h>

#include "runtime/energy/nvml.h"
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
    "no hwmon sensor gives the power of the node, a socket or a GPU",
    "if the machine has a meter, load its module, such as acpi_power_meter",
    "have root make the sensor readable"};

static const struct file_source cray = {"cray", "cray/pm_counters/energy",
                                        "there are no Cray pm_counters",
                                        "run on a compute node of an HPE Cray system",
                                        "ask the administrator to make pm_counters readable"};

static void check_files(check_list *checks, const struct file_source *source,
                        void (*find)(struct ear_sensors *sensors))
{
    struct ear_sensors sensors = {0};
    find(&sensors);
    char *pattern = concat(pmu_sysfs_root(), "/", source->pattern, NULL);
    glob_t found = {0};
    glob(pattern, GLOB_BRACE, NULL, &found);
    size_t index = 0;
    char text[PMU_TEXT_SIZE];
    while (index < found.gl_pathc && pmu_read_line(text, "%s", found.gl_pathv[index]))
        index++;

    if (sensors.count > 0 && *sensors.items[0].path)
        add_check(checks, CHECK_ENERGY, source->name, NULL, "%s/%s", pmu_sysfs_root(),
                  sensors.items[0].path);
    else if (sensors.count > 0)
        add_check(checks, CHECK_ENERGY, source->name, NULL, "the events of perf's power PMU");
    else if (index < found.gl_pathc)
        add_check(checks, CHECK_ENERGY, source->name, source->cure_for_refusal,
                  "cannot read %s: %s", found.gl_pathv[index], strerror(errno));
    else
        add_check(checks, CHECK_ENERGY, source->name, source->cure_for_absence, "%s",
                  source->absence);
    globfree(&found);
    free(pattern);
}

static void check_nvml(check_list *checks)
{
    struct ear_sensors sensors = {0};
    bool is_installed = ear_load_nvml();
    struct ear_nvml_outcome nvml = ear_find_gpus(&sensors);
    int status = nvml.status;
    if (!is_installed)
        add_check(checks, CHECK_ENERGY, "nvml", "if there is an NVIDIA GPU, install its driver",
                  "libnvidia-ml.so.1 is not installed");
    else if (!nvml.has_gpu)
        add_check(checks, CHECK_ENERGY, "nvml",
                  "load the driver, and give the job or container a GPU",
                  "NVML finds no GPU (its error %d)", status);
    else if (sensors.count == 0)
        add_check(checks, CHECK_ENERGY, "nvml", "use a whole GPU of the Volta generation or later",
                  "the GPU does not tell its power (NVML's error %d)", status);
    else
        add_check(checks, CHECK_ENERGY, "nvml", NULL, "the power of NVIDIA GPUs");
}

void check_energy(check_list *checks)
{
    check_files(checks, &rapl, ear_find_rapl);
    check_files(checks, &hwmon, ear_find_hwmon);
    check_files(checks, &cray, ear_find_cray);
    check_nvml(checks);
}
