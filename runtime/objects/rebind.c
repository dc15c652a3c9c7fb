/* SPDX-License-Identifier: MIT */
#include "runtime/objects/rebind.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/objects/allocators.h"
#include "runtime/objects/elf_image.h"
#include "runtime/run.h"

/* A word that the loader has filled in from a symbol. */
struct binding {
    const struct dl_phdr_info *module;
    const Elf64_Sym *symbol;
    const char *name;
    uint64_t type;
    uintptr_t *word;
};

/* The loader has added the bias to these in place, but for the kernel's own module. */
static uintptr_t dynamic_entry(const struct dl_phdr_info *module, int64_t tag, bool is_address)
{
    const Elf64_Phdr *segment = ear_find_segment(module, PT_DYNAMIC);
    const Elf64_Dyn *entry =
        segment ? (const Elf64_Dyn *)(module->dlpi_addr + segment->p_vaddr) : NULL;
    for (; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry->d_un.d_val +
                   (is_address && entry->d_un.d_val < module->dlpi_addr ? module->dlpi_addr : 0);
    return 0;
}

static void visit_bindings(const struct dl_phdr_info *module, void (*visit)(const struct binding *))
{
    static const int64_t tables[][2] = {{DT_RELA, DT_RELASZ}, {DT_JMPREL, DT_PLTRELSZ}};
    const Elf64_Sym *symbols = (const Elf64_Sym *)dynamic_entry(module, DT_SYMTAB, true);
    const char *names = (const char *)dynamic_entry(module, DT_STRTAB, true);
    for (size_t table = 0; symbols && table < 2; table++) {
        const Elf64_Rela *entries =
            (const Elf64_Rela *)dynamic_entry(module, tables[table][0], true);
        size_t count = dynamic_entry(module, tables[table][1], false) / sizeof *entries;
        size_t first_with_symbol = table == 0 ? dynamic_entry(module, DT_RELACOUNT, false) : 0;
        for (size_t index = first_with_symbol; entries && index < count; index++) {
            const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(entries[index].r_info)];
            visit(&(struct binding){module, symbol, names + symbol->st_name,
                                    ELF64_R_TYPE(entries[index].r_info),
                                    (uintptr_t *)(module->dlpi_addr + entries[index].r_offset)});
        }
    }
}

static struct ear_stand_in *stand_in_for(const struct binding *binding)
{
    for (size_t index = 0; index < ear_stand_in_count; index++)
        if (binding->name[0] == ear_stand_ins[index].name[0] &&
            strcmp(binding->name, ear_stand_ins[index].name) == 0)
            return &ear_stand_ins[index];
    return NULL;
}

static bool is_runtime(const struct dl_phdr_info *module)
{
    return ear_segment_at(module, PT_LOAD, (uintptr_t)&ear_run);
}

static void note_original(const struct binding *binding)
{
    struct ear_stand_in *stand_in = stand_in_for(binding);
    if (stand_in && binding->type == EAR_RELOCATION_CALL)
        stand_in->original = *binding->word;
}

static int search_runtime(struct dl_phdr_info *module, size_t size, void *unused)
{
    (void)size, (void)unused;
    if (is_runtime(module))
        visit_bindings(module, note_original);
    return 0;
}

/* Not with dlsym: in a fixed-address program that can give the program's own PLT entry. */
void ear_find_original_allocators(void)
{
    dl_iterate_phdr(search_runtime, NULL);
}

static void write_word(const struct binding *binding, uintptr_t value)
{
    uintptr_t address = (uintptr_t)binding->word, page_size = (uintptr_t)getpagesize();
    const Elf64_Phdr *segment = ear_segment_at(binding->module, PT_LOAD, address);
    if (*binding->word == value || !segment || !(segment->p_flags & PF_W))
        return;
    /* The loader protects only the pages that this segment fills to their end. */
    bool is_protected = ear_segment_at(binding->module, PT_GNU_RELRO, address | (page_size - 1));
    void *page = (void *)(address & -page_size);
    if (is_protected && mprotect(page, page_size, PROT_READ | PROT_WRITE) != 0)
        return;
    __atomic_store_n(binding->word, value, __ATOMIC_RELAXED);
    if (is_protected)
        mprotect(page, page_size, PROT_READ);
}

/* A lazy call that has not been made yet leads back into the module's own PLT. */
static bool is_unresolved(const struct binding *binding)
{
    return binding->type == EAR_RELOCATION_CALL &&
           ear_segment_at(binding->module, PT_LOAD, *binding->word) &&
           *binding->word != binding->module->dlpi_addr + binding->symbol->st_value;
}

static void rebind_one(const struct binding *binding)
{
    if (binding->type != EAR_RELOCATION_CALL && binding->type != EAR_RELOCATION_GOT &&
        binding->type != EAR_RELOCATION_POINTER)
        return;
    const struct ear_stand_in *stand_in = stand_in_for(binding);
    if (stand_in && stand_in->original &&
        (*binding->word == stand_in->original || is_unresolved(binding)))
        write_word(binding, (uintptr_t)stand_in->function);
}

void ear_rebind(const struct dl_phdr_info *module)
{
    if (!is_runtime(module))
        visit_bindings(module, rebind_one);
}
