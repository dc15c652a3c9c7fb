/* SPDX-License-Identifier: MIT */
#include "runtime/objects/loading.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/memory.h"
#include "runtime/objects/allocators.h"
#include "runtime/objects/block_map.h"
#include "runtime/objects/elf_image.h"
#include "runtime/objects/rebind.h"
#include "runtime/run.h"

#define MAX_BUILD_ID 32
/* Thread-local blocks this close to the thread pointer are at the same offset in every thread. */
#define STATIC_TLS_REACH ((ptrdiff_t)1 << 32)

static const char *read_build_id(const struct dl_phdr_info *image, const Elf64_Phdr *notes)
{
    const char *note = (const char *)(image->dlpi_addr + notes->p_vaddr),
               *end = note + notes->p_memsz;
    size_t padding = notes->p_align == 8 ? 7 : 3;
    while (note + sizeof(Elf64_Nhdr) <= end) {
        const Elf64_Nhdr *header = (const Elf64_Nhdr *)note;
        const char *bytes = note + ((sizeof *header + header->n_namesz + padding) & ~padding);
        if (header->n_type == NT_GNU_BUILD_ID && header->n_descsz <= MAX_BUILD_ID) {
            char text[2 * MAX_BUILD_ID + 1] = "";
            for (size_t index = 0; index < header->n_descsz; index++)
                snprintf(text + 2 * index, 3, "%02x", (unsigned char)bytes[index]);
            return ear_copy_text(text);
        }
        note = bytes + ((header->n_descsz + padding) & ~padding);
    }
    return "";
}

static void read_segments(struct ear_loaded_module *module, const struct dl_phdr_info *image)
{
    module->start = UINTPTR_MAX;
    module->build_id = "";
    for (unsigned index = 0; index < image->dlpi_phnum; index++) {
        const Elf64_Phdr *segment = &image->dlpi_phdr[index];
        uintptr_t start = image->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_NOTE && !*module->build_id)
            module->build_id = read_build_id(image, segment);
        if (segment->p_type == PT_LOAD) {
            module->start = start < module->start ? start : module->start;
            module->end = start + segment->p_memsz;
        }
    }
}

static struct ear_loaded_module *add_module(const struct dl_phdr_info *image)
{
    struct ear_loaded_module *module = ear_allocate(sizeof *module);
    if (!module)
        return NULL;
    char text[PATH_MAX] = "";
    if (*image->dlpi_name || readlink("/proc/self/exe", text, sizeof text - 1) < 0)
        snprintf(text, sizeof text, "%s", image->dlpi_name);
    module->path = ear_copy_text(text);
    snprintf(text, sizeof text, "other data of %s", basename(module->path));
    module->data = (struct ear_name){.name = ear_copy_text(text), .file = ""};
    snprintf(text, sizeof text, "code of %s", basename(module->path));
    module->code = (struct ear_name){.name = ear_copy_text(text), .file = ""};
    module->bias = image->dlpi_addr;
    module->load_ticks = ear_ticks();
    ptrdiff_t tls_offset = (char *)image->dlpi_tls_data - ear_thread_pointer();
    ptrdiff_t distance = tls_offset * EAR_TLS_DIRECTION;
    module->tls_offset = distance > 0 && distance < STATIC_TLS_REACH ? tls_offset : 0;
    read_segments(module, image);
    ear_add_module(module);
    return module;
}

/* glibc has had _dl_find_object since 2.35. */
struct ear_loaded_module *ear_discover_module(uintptr_t address)
{
#ifdef DLFO_EH_SEGMENT_TYPE
    struct dl_find_object found;
    if (_dl_find_object((void *)address, &found) == 0) {
        const Elf64_Ehdr *header = found.dlfo_map_start;
        return add_module(&(struct dl_phdr_info){
            .dlpi_addr = found.dlfo_link_map->l_addr,
            .dlpi_name = found.dlfo_link_map->l_name,
            .dlpi_phdr = (const Elf64_Phdr *)((const char *)header + header->e_phoff),
            .dlpi_phnum = header->e_phnum});
    }
#endif
    (void)address;
    return NULL;
}

/* A module without the plugin is unloaded unannounced, and another may take its place. */
static int scan_module(struct dl_phdr_info *image, size_t size, void *again)
{
    (void)size;
    struct ear_loaded_module *known =
        ear_module_at(image->dlpi_addr + ear_find_segment(image, PT_LOAD)->p_vaddr);
    if (known && *image->dlpi_name &&
        (known->bias != image->dlpi_addr || strcmp(known->path, image->dlpi_name) != 0)) {
        ear_unload_module(known);
        known = NULL;
    }
    known = known ? known : add_module(image);
    if (known && (!known->is_rebound || *(bool *)again)) {
        ear_rebind(image);
        known->is_rebound = true;
    }
    return 0;
}

void ear_scan_modules(bool again)
{
    dl_iterate_phdr(scan_module, &again);
}

static int scan_unless_grown(struct dl_phdr_info *image, size_t size, void *context)
{
    unsigned long long *loads = context;
    bool has_grown = image->dlpi_adds != *loads;
    *loads = image->dlpi_adds;
    return has_grown ? 1 : scan_module(image, size, &(bool){true});
}

/* Another thread's dlopen lists a module before it has relocated it. dladdr waits for that dlopen,
   so the list is safe if nothing has joined it since before the wait. */
void ear_scan_finished_modules(void)
{
    enum { MOST_TRIES = 16 };
    unsigned long long loads = 0;
    for (int tries = 0; tries < MOST_TRIES && dl_iterate_phdr(scan_unless_grown, &loads); tries++)
        dladdr(NULL, &(Dl_info){0});
}

/* The executable comes first. */
static int search_first_module(struct dl_phdr_info *image, size_t size, void *address)
{
    (void)size;
    return ear_segment_at(image, PT_LOAD, (uintptr_t)address) ? 1 : -1;
}

bool ear_is_in_executable(const void *address)
{
    return dl_iterate_phdr(search_first_module, (void *)address) > 0;
}

static struct ear_name name_at(const struct ear_place *place)
{
    return (struct ear_name){.name = ear_text_of(place, place->name),
                             .file = ear_text_of(place, place->file),
                             .line = place->line};
}

static int compare_starts(const void *left, const void *right)
{
    uintptr_t first = ((const struct ear_variable *)left)->start;
    uintptr_t second = ((const struct ear_variable *)right)->start;
    return (first > second) - (first < second);
}

static void load_variables(struct ear_variables *variables, const struct ear_module *module,
                           bool is_thread_local, ptrdiff_t offset)
{
    size_t count = 0;
    EAR_FOR_EACH_UNIT (unit, module)
        for (uint32_t index = 0; index < unit->global_count; index++)
            count += unit->globals[index].is_thread_local == is_thread_local;
    struct ear_variable *next = variables->items = ear_allocate(count * sizeof *next);
    if (!next)
        return;
    EAR_FOR_EACH_UNIT (unit, module)
        for (const struct ear_global *global = unit->globals;
             global < unit->globals + unit->global_count; global++)
            if (global->is_thread_local == is_thread_local)
                *next++ = (struct ear_variable){
                    is_thread_local ? (uintptr_t)ear_thread_local_offset(global->address, offset)
                                    : (uintptr_t)global->address,
                    global->size, name_at(&global->place)};
    qsort(variables->items, count, sizeof *next, compare_starts);
    variables->count = count;
}

/* Past the limit, blocks go unnamed. */
static void load_receivers(struct ear_loaded_module *loaded, const struct ear_module *module)
{
    static uint32_t last_number;
    size_t total = 0;
    EAR_FOR_EACH_UNIT (unit, module)
        total += unit->receiver_count;
    loaded->receivers = ear_allocate(total * sizeof *loaded->receivers);
    if (!loaded->receivers)
        return;

    uint32_t count = 0;
    loaded->first_receiver = last_number + 1;
    EAR_FOR_EACH_UNIT (unit, module)
        for (uint32_t index = 0;
             index < unit->receiver_count && last_number < EAR_LAST_COMPILED_RECEIVER; index++) {
            struct ear_receiver *receiver = &unit->receivers[index];
            loaded->receivers[count] = name_at(&receiver->place);
            if (receiver->is_member)
                loaded->receivers[count].member = ear_text_of(receiver, receiver->member);
            loaded->receivers[count++].is_final = !receiver->passes_on;
            receiver->place.id = ++last_number << EAR_RECEIVER_SHIFT;
        }
    loaded->receiver_count = count;
}

void ear_bind_state(struct ear_module *module)
{
    module->state_base = (uintptr_t)ear_run.state_offset;
    module->state_mask = UINTPTR_MAX;
}

void ear_adopt_state(const struct ear_loaded_module *executable)
{
    EAR_FOR_EACH_UNIT (unit, executable->instrumented)
        if (unit->has_state)
            ear_run.state_offset = ear_thread_local_offset(unit->state, executable->tls_offset);
    for (struct ear_loaded_module *module = ear_first_module(); module; module = module->next)
        if (module->is_loaded && module->instrumented)
            ear_bind_state(module->instrumented);
}

void ear_load_names(struct ear_loaded_module *loaded, struct ear_module *module)
{
    loaded->instrumented = module;
    load_variables(&loaded->globals, module, false, 0);
    if (loaded->tls_offset)
        load_variables(&loaded->thread_locals, module, true, loaded->tls_offset);
    load_receivers(loaded, module);
    EAR_FOR_EACH_UNIT (unit, module)
        ear_link_heap(unit->heap_links);
}

void ear_unload_module(struct ear_loaded_module *loaded)
{
    for (uint32_t index = 0; index < loaded->receiver_count; index++) {
        struct ear_name *receiver = &loaded->receivers[index];
        receiver->name = ear_copy_text(receiver->name);
        receiver->file = ear_copy_text(receiver->file);
        receiver->member = NULL;
    }
    loaded->globals.count = loaded->thread_locals.count = 0;
    loaded->is_loaded = false;
    ear_unloaded_modules++;
    ear_define_module(loaded, ear_ticks());
}
