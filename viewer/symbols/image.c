/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/symbols/image.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <libiberty/demangle.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "viewer/support/containers.h"

#define LARGEST_PAGE 0x10000

struct image {
    Dwfl *session;
    Dwfl_Module *module;
    /* Sorted by start. elfutils would search its whole table for each address. */
    LIST(struct symbol) symbols;
    bool has_read_symbols;
};

/* Older versions of perf pad a short id with zeros. */
static bool has_build_id(Dwfl_Module *module, const char *wanted)
{
    const unsigned char *bytes;
    GElf_Addr address;
    int size = dwfl_module_build_id(module, &bytes, &address);
    for (int index = 0; index < size; index++, wanted += 2) {
        char digits[3];
        snprintf(digits, sizeof digits, "%02x", bytes[index]);
        if (strncmp(wanted, digits, 2) != 0)
            return false;
    }
    return size > 0 && !wanted[strspn(wanted, "0")];
}

struct image *image_open(const char *path, const char *build_id)
{
    /* The standard search would also send the build id to a debuginfod server. */
    static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_build_id_find_debuginfo};
    struct stat status;
    if (!path || !build_id || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return NULL;
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return NULL;

    struct image *image = XCNEW(struct image);
    image->session = dwfl_begin(&callbacks);
    image->module = dwfl_report_elf(image->session, path, path, file, 0, true);
    dwfl_report_end(image->session, NULL, NULL);
    if (!image->module)
        close(file);
    if (image->module && has_build_id(image->module, build_id))
        return image;
    image_close(image);
    return NULL;
}

void image_close(struct image *image)
{
    if (!image)
        return;
    dwfl_end(image->session);
    free(image->symbols.items);
    free(image);
}

/* Of several names for one thing, the one with the fewest underscores before it comes last. */
static int compare_symbols(const void *left, const void *right)
{
    const struct symbol *a = left, *b = right;
    if (a->start != b->start)
        return COMPARE(a->start, b->start);
    int order = COMPARE(strspn(b->name, "_"), strspn(a->name, "_"));
    return order ? order : strcmp(b->name, a->name);
}

static void read_symbols(struct image *image)
{
    int count = dwfl_module_getsymtab(image->module);
    for (int index = 0; index < count; index++) {
        GElf_Sym symbol;
        GElf_Addr start;
        const char *name =
            dwfl_module_getsym_info(image->module, index, &symbol, &start, NULL, NULL, NULL);
        unsigned type = name && symbol.st_size ? GELF_ST_TYPE(symbol.st_info) : STT_NOTYPE;
        if (type == STT_FUNC || type == STT_GNU_IFUNC || type == STT_OBJECT)
            LIST_ADD(image->symbols,
                     (struct symbol){start, symbol.st_size, name, type != STT_OBJECT});
    }
    LIST_SORT(image->symbols, compare_symbols);
    image->has_read_symbols = true;
}

static const struct symbol *symbol_at(struct image *image, uint64_t address, bool is_function)
{
    if (!image->has_read_symbols)
        read_symbols(image);
    size_t after = 0;
    for (size_t end = image->symbols.count; after < end;) {
        size_t middle = after + (end - after) / 2;
        if (image->symbols.items[middle].start <= address)
            after = middle + 1;
        else
            end = middle;
    }
    const struct symbol *found = after ? &image->symbols.items[after - 1] : NULL;
    return found && address - found->start < found->size && found->is_function == is_function
               ? found
               : NULL;
}

/* Without a version, or a suffix such as GCC's ._omp_fn.0. */
char *symbol_source_name(const struct symbol *symbol)
{
    const char *name = symbol->name;
    char *plain = xstrndup(name, *name ? 1 + strcspn(name + 1, ".@") : 0);
    char *demangled = cplus_demangle(plain, DMGL_AUTO);
    const char *in_module = strstr(plain, "_MOD_"); /* gfortran's __MODULE_MOD_NAME */
    if (!demangled && in_module && strncmp(plain, "__", 2) == 0)
        demangled = xstrdup(in_module + strlen("_MOD_"));
    if (!demangled)
        return plain;
    free(plain);
    return demangled;
}

static const char *inlined_function_at(Dwarf_Die *unit, Dwarf_Addr address)
{
    Dwarf_Die *scopes = NULL;
    const char *name = NULL;
    int count = dwarf_getscopes(unit, address, &scopes);
    for (int index = 0; index < count && !name; index++)
        if (dwarf_tag(&scopes[index]) == DW_TAG_inlined_subroutine)
            name = dwarf_diename(&scopes[index]);
    free(scopes);
    return name;
}

struct code_place image_code_at(struct image *image, uint64_t address)
{
    struct code_place code = {0};
    Dwarf_Addr bias = 0;
    Dwarf_Die *unit = dwfl_module_addrdie(image->module, address, &bias);
    const char *name = unit ? inlined_function_at(unit, address - bias) : NULL;
    const struct symbol *function = name ? NULL : symbol_at(image, address, true);
    if (name || function)
        code.function = name ? xstrdup(name) : symbol_source_name(function);

    Dwfl_Line *line = unit ? dwfl_module_getsrc(image->module, address) : NULL;
    int number = 0;
    if (line) {
        code.file = dwfl_lineinfo(line, NULL, &number, NULL, NULL, NULL);
        code.directory = dwfl_line_comp_dir(line);
        code.line = (unsigned)number;
    }
    return code;
}

const struct symbol *image_variable_at(struct image *image, uint64_t address)
{
    return symbol_at(image, address, false);
}

bool image_find_layout(struct image *image, uint64_t offset, struct image_layout *layout)
{
    GElf_Addr bias;
    Elf *elf = dwfl_module_getelf(image->module, &bias);
    bool is_found = false;
    *layout = (struct image_layout){.start = UINT64_MAX};
    GElf_Phdr segment;
    for (int index = 0; gelf_getphdr(elf, index, &segment); index++) {
        if (segment.p_type != PT_LOAD)
            continue;
        layout->start = MIN(layout->start, segment.p_vaddr);
        layout->end = MAX(layout->end, segment.p_vaddr + segment.p_memsz);
        if (segment.p_flags & PF_X && offset + LARGEST_PAGE > segment.p_offset &&
            offset < segment.p_offset + segment.p_filesz && !is_found) {
            layout->code = segment.p_vaddr + offset - segment.p_offset;
            is_found = true;
        }
    }
    return is_found;
}
