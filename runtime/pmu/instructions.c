/* SPDX-License-Identifier: MIT */
#include "runtime/pmu/instructions.h"

#include <elf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/memory.h"
#include "runtime/objects/loading.h"
#include "runtime/queue.h"
#include "runtime/run.h"

struct code_table {
    struct ear_entry entry;
    size_t count;
    const struct ear_code *pieces[]; /* by their start */
};

/* Their addresses keep our two kinds of entry apart from others in the runtime's table. */
static const char table_owner, instruction_owner;

static uintptr_t start_of(const struct ear_code *piece)
{
    return (uintptr_t)piece + (uintptr_t)(intptr_t)piece->start;
}

static const struct ear_code_range *ranges_of(const struct ear_code *piece)
{
    return (const struct ear_code_range *)(piece + 1);
}

static const struct ear_code *next_piece(const struct ear_code *piece)
{
    return (const struct ear_code *)(ranges_of(piece) + piece->range_count);
}

static int compare_starts(const void *left, const void *right)
{
    uintptr_t first = start_of(*(const struct ear_code *const *)left);
    uintptr_t second = start_of(*(const struct ear_code *const *)right);
    return (first > second) - (first < second);
}

static bool read_at(int file, void *bytes, size_t size, uint64_t offset)
{
    return pread(file, bytes, size, (off_t)offset) == (ssize_t)size;
}

/* Symbols for the section's bounds would keep the linker from dropping unused functions. So it is
   looked up in the file, if that is still the one that was loaded. */
static bool find_section(int file, const struct ear_loaded_module *module, Elf64_Shdr *section)
{
    Elf64_Ehdr header;
    Elf64_Shdr names;
    if (!read_at(file, &header, sizeof header, 0) ||
        memcmp(&header, (const void *)module->start, sizeof header) != 0 ||
        !read_at(file, &names, sizeof names, header.e_shoff + header.e_shstrndx * sizeof names))
        return false;
    for (size_t index = 0; index < header.e_shnum; index++) {
        char name[sizeof EAR_CODE_SECTION];
        if (read_at(file, section, sizeof *section, header.e_shoff + index * sizeof *section) &&
            read_at(file, name, sizeof name, names.sh_offset + section->sh_name) &&
            memcmp(name, EAR_CODE_SECTION, sizeof name) == 0)
            return module->bias + section->sh_addr >= module->start &&
                   module->bias + section->sh_addr + section->sh_size <= module->end;
    }
    return false;
}

void pmu_load_code_table(const struct ear_loaded_module *module, bool is_executable)
{
    Elf64_Shdr section;
    int file = open(is_executable ? "/proc/self/exe" : module->path, O_RDONLY | O_CLOEXEC);
    bool is_found = file >= 0 && find_section(file, module, &section);
    if (file >= 0)
        close(file);
    if (!is_found)
        return;

    const struct ear_code *first = (const void *)(module->bias + section.sh_addr);
    const struct ear_code *end = (const void *)((const char *)first + section.sh_size);
    size_t count = 0;
    for (const struct ear_code *piece = first; piece < end; piece = next_piece(piece))
        count++;
    struct code_table *table = ear_allocate(sizeof *table + count * sizeof *table->pieces);
    if (!table)
        return;
    for (const struct ear_code *piece = first; piece < end; piece = next_piece(piece))
        table->pieces[table->count++] = piece;
    qsort(table->pieces, count, sizeof *table->pieces, compare_starts);
    table->entry.key = (struct ear_key){&table_owner, module->id, 0};
    ear_table_add(&table->entry);
}

static const struct ear_code *piece_at(const struct code_table *table, uintptr_t address)
{
    for (size_t low = 0, high = table ? table->count : 0; low < high;) {
        size_t middle = low + (high - low) / 2;
        const struct ear_code *piece = table->pieces[middle];
        if (address < start_of(piece))
            high = middle;
        else if (address - start_of(piece) >= piece->size)
            low = middle + 1;
        else
            return piece;
    }
    return NULL;
}

static void look_up(struct pmu_instruction *instruction, const struct ear_loaded_module *module)
{
    struct ear_entry *table = ear_table_find((struct ear_key){&table_owner, module->id, 0});
    const struct ear_code *piece = piece_at((const struct code_table *)table, instruction->address);
    instruction->is_ours = module == ear_module_at((uintptr_t)&table_owner);
    if (!piece)
        return;
    const struct ear_code_range *range = ranges_of(piece), *last = range + piece->range_count - 1;
    while (range < last && range[1].offset <= instruction->address - start_of(piece))
        range++;
    instruction->is_ours = range->site == EAR_ADDED_CODE;
    if (!instruction->is_ours)
        instruction->site =
            (const struct ear_site *)((const char *)piece + piece->sites) + range->site;
}

struct pmu_instruction *pmu_instruction_at(uintptr_t address)
{
    const struct ear_loaded_module *module = ear_module_at(address);
    module = module ? module : ear_discover_module(address);
    struct ear_key key = {&instruction_owner, address, module ? module->id : 0};
    struct pmu_instruction *instruction = (struct pmu_instruction *)ear_table_find(key);
    if (instruction || !(instruction = ear_allocate(sizeof *instruction)))
        return instruction;
    instruction->entry.key = key;
    instruction->address = address;
    if (module)
        look_up(instruction, module);
    ear_table_add(&instruction->entry);
    return instruction;
}

uint32_t pmu_site_id(struct pmu_instruction *instruction)
{
    /* Its texts are at offset 0, and so empty. */
    static const struct ear_site unnamed;
    uint32_t id = instruction->id;
    if (!id)
        atomic_compare_exchange_strong(
            &instruction->id, &id,
            ear_define_site(instruction->site ? instruction->site : &unnamed,
                            instruction->address));
    return instruction->id;
}
