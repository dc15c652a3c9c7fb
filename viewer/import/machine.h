/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Follows the recorded processes' threads and mappings, and defines ids for what samples touch. */
#ifndef EARVIEW_IMPORT_MACHINE_H
#define EARVIEW_IMPORT_MACHINE_H

#include "runtime/pmu/records.h"
#include "viewer/import/perf_file.h"
#include "viewer/trace/rows.h"

struct machine;

struct machine *machine_new(const struct perf_file *file, struct rows *rows);
void machine_free(struct machine *machine);

/* Takes any of the kernel's records but a sample, in the order of time. Returns false if forks have
   copied too many mappings. */
bool machine_follow(struct machine *machine, struct span record);

/* Sets the thread, site and object of `row`. A sample with no thread has that of its core. */
void machine_resolve(struct machine *machine, const struct pmu_sample *sample,
                     struct ear_sample *row);

#endif
