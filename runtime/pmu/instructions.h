/* SPDX-License-Identifier: MIT */
/* Names sampled instructions from the tables that the plugin leaves in each module. */
#ifndef EAR_PMU_INSTRUCTIONS_H
#define EAR_PMU_INSTRUCTIONS_H

#include "runtime/abi.h"
#include "runtime/objects/modules.h"
#include "runtime/table.h"

struct pmu_instruction {
    struct ear_entry entry;
    uintptr_t address;
    const struct ear_site *site; /* null: built without the plugin */
    bool is_ours;                /* of the runtime, or added by the plugin */
    _Atomic uint32_t id;
};

/* Reads a module's table. Not for hooks. */
void pmu_load_code_table(const struct ear_loaded_module *module, bool is_executable);

/* Null if there is no memory. */
struct pmu_instruction *pmu_instruction_at(uintptr_t address);

/* Defines it at the first call. */
uint32_t pmu_site_id(struct pmu_instruction *instruction);

#endif
