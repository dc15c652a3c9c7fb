/* SPDX-License-Identifier: MIT */
#include "runtime/pmu/named_event.h"

#include <dlfcn.h>

/* The little that we need of libpfm.so.4's binary interface, so that a build needs no header. */
enum { PFM_SUCCESS = 0, PFM_OS_PERF_EVENT_EXT = 2, PFM_PLM3 = 8 };
typedef struct {
    struct perf_event_attr *attr;
    char **full_name;
    size_t size;
    int index, cpu, flags, padding;
} pfm_perf_encode_arg_t;
int pfm_initialize(void);
const char *pfm_strerror(int status);
int pfm_get_os_event_encoding(const char *name, int privileges, int interface, void *encoding);

#define FUNCTION(name) ((__typeof__(name) *)dlsym(library, #name))

static void *library;

/* A namespace of its own keeps this copy's state and heap apart from the program's, which may use
   libpfm4 or PAPI itself. Linked in, its tables would cost every run 40,000 relocations. */
bool pmu_has_event_names(struct pmu_obstacle *obstacle)
{
    if (!library && !(library = dlmopen(LM_ID_NEWLM, "libpfm.so.4", RTLD_NOW)))
        return pmu_obstruct(obstacle, "install libpfm4, or put its folder in LD_LIBRARY_PATH",
                            "naming an event needs libpfm4 (%s)", dlerror());
    int status = FUNCTION(pfm_initialize)();
    return status == PFM_SUCCESS ||
           pmu_obstruct(obstacle, "install a newer libpfm4", "libpfm4 cannot start: %s",
                        FUNCTION(pfm_strerror)(status));
}

bool pmu_encode_named(const char *name, struct perf_event_attr *attr, struct pmu_obstacle *obstacle)
{
    if (!pmu_has_event_names(obstacle))
        return false;
    *attr = (struct perf_event_attr){0};
    pfm_perf_encode_arg_t encoding = {.attr = attr, .size = sizeof encoding};
    int status =
        FUNCTION(pfm_get_os_event_encoding)(name, PFM_PLM3, PFM_OS_PERF_EVENT_EXT, &encoding);
    return status == PFM_SUCCESS ||
           pmu_obstruct(obstacle,
                        "use data, loads, stores, dtlb, icache, itlb, faults, or one libpfm4 event "
                        "of this processor",
                        "libpfm4 says: %s", FUNCTION(pfm_strerror)(status));
}
