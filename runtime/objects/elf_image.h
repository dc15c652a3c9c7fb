/* SPDX-License-Identifier: MIT */
/* The segments of a loaded module. */
#ifndef EAR_ELF_IMAGE_H
#define EAR_ELF_IMAGE_H

#include <link.h>
#include <stddef.h>

static inline const Elf64_Phdr *ear_find_segment(const struct dl_phdr_info *module, uint32_t type)
{
    for (unsigned index = 0; index < module->dlpi_phnum; index++)
        if (module->dlpi_phdr[index].p_type == type)
            return &module->dlpi_phdr[index];
    return NULL;
}

static inline const Elf64_Phdr *ear_segment_at(const struct dl_phdr_info *module, uint32_t type,
                                               uintptr_t address)
{
    for (unsigned index = 0; index < module->dlpi_phnum; index++) {
        const Elf64_Phdr *segment = &module->dlpi_phdr[index];
        if (segment->p_type == type &&
            address - module->dlpi_addr - segment->p_vaddr < segment->p_memsz)
            return segment;
    }
    return NULL;
}

#endif
