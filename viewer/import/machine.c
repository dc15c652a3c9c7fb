/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/import/machine.h"

#include <sys/mman.h>

#include "viewer/import/mappings.h"
#include "viewer/support/text.h"
#include "viewer/symbols/image.h"

#define MAX_COPIED_MAPPINGS (1u << 23)
#define FIRST_KERNEL_ADDRESS ((uint64_t)1 << 63)
#define HAS_BUILD_ID (1u << 14)

/* A file, or a kind of memory such as [heap]. Its ids are 0 until a sample needs them. */
struct mapped_file {
    char *path, *build_id;
    struct image *image;
    bool is_executable;
    uint32_t module, object;
    splay_tree sites, variables; /* ids by address */
};

struct process {
    splay_tree mappings, images;
};

struct task {
    uint32_t process;
    uint32_t number; /* its id in the trace + 1; 0: not yet sampled */
    char name[16];
};

struct machine {
    const struct perf_file *file;
    struct rows *rows;
    splay_tree files, processes, tasks, thread_by_core;
    struct mapping kernel, nowhere;
    uint32_t modules, sites, objects, threads;
    size_t copied_mappings;
};

static splay_tree tree_new(splay_tree_delete_value_fn free_value)
{
    return splay_tree_new(splay_tree_compare_pointers, NULL, free_value);
}

/* The key's value, which starts as 0. */
static splay_tree_value *slot_of(splay_tree tree, uint64_t key)
{
    splay_tree_node node = splay_tree_lookup(tree, key);
    return &(node ? node : splay_tree_insert(tree, key, 0))->value;
}

static void free_file(splay_tree_value value)
{
    struct mapped_file *file = (struct mapped_file *)value;
    image_close(file->image);
    splay_tree_delete(file->sites);
    splay_tree_delete(file->variables);
    free(file->path);
    free(file->build_id);
    free(file);
}

static struct mapped_file *file_named(struct machine *machine, const char *path,
                                      const char *build_id)
{
    char *key = concat(build_id ? build_id : "", " ", path, NULL);
    splay_tree_node known = splay_tree_lookup(machine->files, (splay_tree_key)key);
    if (known) {
        free(key);
        return (struct mapped_file *)known->value;
    }
    struct mapped_file *file = XNEW(struct mapped_file);
    *file = (struct mapped_file){.path = xstrdup(path),
                                 .build_id = xstrdup(build_id ? build_id : ""),
                                 .image = image_open(path, build_id),
                                 .sites = tree_new(NULL),
                                 .variables = tree_new(NULL)};
    splay_tree_insert(machine->files, (splay_tree_key)key, (splay_tree_value)file);
    return file;
}

static void free_process(splay_tree_value value)
{
    struct process *process = (struct process *)value;
    splay_tree_delete(process->mappings);
    splay_tree_delete(process->images);
    free(process);
}

static struct process *process_of(struct machine *machine, uint32_t id)
{
    splay_tree_value *slot = slot_of(machine->processes, id);
    if (!*slot) {
        struct process fresh = {mappings_new(), mappings_new()};
        *slot = (splay_tree_value)xmemdup(&fresh, sizeof fresh, sizeof fresh);
    }
    return (struct process *)*slot;
}

static struct task *task_of(struct machine *machine, uint32_t thread)
{
    splay_tree_value *slot = slot_of(machine->tasks, thread);
    if (!*slot) {
        struct task fresh = {.process = thread};
        *slot = (splay_tree_value)xmemdup(&fresh, sizeof fresh, sizeof fresh);
    }
    return (struct task *)*slot;
}

struct machine *machine_new(const struct perf_file *file, struct rows *rows)
{
    struct machine *machine = XNEW(struct machine);
    *machine = (struct machine){
        .file = file,
        .rows = rows,
        .files = splay_tree_new(splay_tree_compare_strings, splay_tree_delete_pointers, free_file),
        .processes = tree_new(free_process),
        .tasks = tree_new(splay_tree_delete_pointers),
        .thread_by_core = tree_new(NULL)};
    machine->kernel.file = file_named(machine, "[kernel]", NULL);
    machine->nowhere.file = file_named(machine, "", NULL);
    return machine;
}

void machine_free(struct machine *machine)
{
    splay_tree trees[] = {machine->files, machine->processes, machine->tasks,
                          machine->thread_by_core};
    for (size_t index = 0; index < ARRAY_SIZE(trees); index++)
        splay_tree_delete(trees[index]);
    free(machine);
}

/* The code's mapping tells where the whole image lies, with its variables. */
static void follow_mapping(struct machine *machine, struct span record)
{
    enum { PROCESS = 8, START = 16, SIZE = 24, OFFSET = 32, OLD_PATH = 40 };
    enum { ID_SIZE = 40, ID = 44, PROTECTION = 64, PATH = 72 };
    struct perf_event_header header = perf_header(record);
    bool is_old = header.type == PERF_RECORD_MMAP;
    char *path = span_text(record, is_old ? OLD_PATH : PATH), *own_id = NULL;
    if (!is_old && header.misc & HAS_BUILD_ID)
        own_id = perf_build_id_text(span_part(record, ID, span_number(record, ID_SIZE, 1)));
    struct mapped_file *file =
        file_named(machine, path, own_id ? own_id : perf_build_id(machine->file, path));
    free(path);
    free(own_id);

    struct process *process = process_of(machine, span_u32(record, PROCESS));
    uint64_t start = span_u64(record, START), offset = span_u64(record, OFFSET);
    mappings_add(process->mappings, (struct mapping){.start = start,
                                                     .end = start + span_u64(record, SIZE),
                                                     .bias = start - offset,
                                                     .file = file});
    bool is_code = is_old ? !(header.misc & PERF_RECORD_MISC_MMAP_DATA)
                          : span_u32(record, PROTECTION) & PROT_EXEC;
    file->is_executable |= is_code;
    struct image_layout layout;
    if (is_code && file->image && image_find_layout(file->image, offset, &layout)) {
        uint64_t bias = start - layout.code;
        mappings_add(process->images, (struct mapping){bias + layout.start, bias + layout.end, bias,
                                                       start, file, false});
    }
}

static void follow_fork(struct machine *machine, struct span record)
{
    enum { PROCESS = 8, PARENT = 12, THREAD = 16, PARENT_THREAD = 20 };
    uint32_t id = span_u32(record, PROCESS), parent_id = span_u32(record, PARENT);
    struct task task = *task_of(machine, span_u32(record, PARENT_THREAD));
    task.process = id;
    task.number = 0;
    *task_of(machine, span_u32(record, THREAD)) = task;
    /* perf makes up a fork for each process that it finds running. */
    if (id == parent_id || perf_header(record).misc & PERF_RECORD_MISC_FORK_EXEC)
        return;
    splay_tree_remove(machine->processes, id);
    struct process *child = process_of(machine, id), *parent = process_of(machine, parent_id);
    machine->copied_mappings += mappings_copy(parent->mappings, child->mappings) +
                                mappings_copy(parent->images, child->images);
}

static void follow_name(struct machine *machine, struct span record)
{
    enum { PROCESS = 8, THREAD = 12, NAME = 16 };
    struct task *task = task_of(machine, span_u32(record, THREAD));
    char *name = span_text(record, NAME);
    snprintf(task->name, sizeof task->name, "%s", name);
    free(name);
    task->process = span_u32(record, PROCESS);
    if (perf_header(record).misc & PERF_RECORD_MISC_COMM_EXEC)
        splay_tree_remove(machine->processes, task->process);
}

bool machine_follow(struct machine *machine, struct span record)
{
    struct perf_event_header header = perf_header(record);
    if (header.type == PERF_RECORD_MMAP || header.type == PERF_RECORD_MMAP2) {
        follow_mapping(machine, record);
    } else if (header.type == PERF_RECORD_FORK) {
        follow_fork(machine, record);
    } else if (header.type == PERF_RECORD_COMM) {
        follow_name(machine, record);
    } else if (header.type == PERF_RECORD_ITRACE_START ||
               ((header.type == PERF_RECORD_SWITCH || header.type == PERF_RECORD_SWITCH_CPU_WIDE) &&
                !(header.misc & PERF_RECORD_MISC_SWITCH_OUT))) {
        struct perf_stamp stamp = perf_stamp_of(machine->file, record);
        *slot_of(machine->thread_by_core, stamp.core) = stamp.thread;
    }
    return machine->copied_mappings <= MAX_COPIED_MAPPINGS;
}

/* An image is gone once something else is mapped over its code. */
static struct mapping *mapping_at(struct machine *machine, struct process *process,
                                  uint64_t address)
{
    if (address >= FIRST_KERNEL_ADDRESS)
        return &machine->kernel;
    struct mapping *image = mappings_find(process->images, address);
    struct mapping *found = mappings_find(process->mappings, image ? image->code : address);
    if (image && found && found->file == image->file)
        return image;
    found = image ? mappings_find(process->mappings, address) : found;
    return found ? found : &machine->nowhere;
}

static uint32_t module_of(struct machine *machine, struct mapped_file *file)
{
    if (!file->module && *file->path) {
        file->module = ++machine->modules;
        ADD_ROW(machine->rows, MODULES, EAR_NUMBER(ID, file->module), EAR_TEXT(NAME, file->path),
                EAR_TEXT(TEXT, file->build_id));
    }
    return file->module;
}

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

static uint32_t site_at(struct machine *machine, const struct mapping *mapping, uint64_t address)
{
    struct mapped_file *file = mapping->file;
    address -= mapping->bias;
    splay_tree_value *id = slot_of(file->sites, address);
    if (!*id) {
        *id = ++machine->sites;
        struct code_place code =
            mapping->code ? image_code_at(file->image, address) : (struct code_place){0};
        uint32_t module = module_of(machine, file);
        ADD_ROW(machine->rows, SITES, EAR_NUMBER(ID, *id), EAR_NUMBER(MODULE, module),
                EAR_NUMBER(INSTRUCTION, address), EAR_TEXT(FUNCTION, or_empty(code.function)),
                EAR_TEXT(FILE, or_empty(code.file)), EAR_TEXT(DIRECTORY, or_empty(code.directory)),
                EAR_NUMBER(LINE, code.line));
        free(code.function);
    }
    return (uint32_t)*id;
}

static uint32_t define_object(struct machine *machine, const char *name, enum ear_memory memory,
                              uint32_t module, uint64_t size)
{
    uint32_t id = ++machine->objects;
    ADD_ROW(machine->rows, OBJECTS, EAR_NUMBER(ID, id), EAR_TEXT(NAME, name),
            EAR_NUMBER(MEMORY, memory), EAR_NUMBER(MODULE, module), EAR_NUMBER(SIZE, size));
    return id;
}

static void define_block(struct machine *machine, uint32_t object, uint64_t start, uint64_t size)
{
    ADD_ROW(machine->rows, BLOCKS, EAR_NUMBER(OBJECT, object), EAR_NUMBER(ADDRESS, start),
            EAR_NUMBER(SIZE, size));
}

/* The names are those that the runtime gives. */
static uint32_t define_memory(struct machine *machine, struct mapped_file *file)
{
    static const struct {
        const char *path, *name;
        enum ear_memory memory;
    } kinds[] = {{"[heap]", "unnamed heap", EAR_MEMORY_HEAP},
                 {"[stack]", "main stack", EAR_MEMORY_STACK},
                 {"//anon", "unnamed mapping", EAR_MEMORY_MAPPED},
                 {"/anon_hugepage (deleted)", "unnamed mapping", EAR_MEMORY_MAPPED},
                 {"/dev/zero (deleted)", "unnamed shared mapping", EAR_MEMORY_SHARED},
                 {"[kernel]", "kernel data", EAR_MEMORY_MODULE_DATA}};
    for (size_t index = 0; index < ARRAY_SIZE(kinds); index++)
        if (text_equal(file->path, kinds[index].path))
            return define_object(machine, kinds[index].name, kinds[index].memory, 0, 0);
    char *name =
        concat(file->is_executable ? "other data of " : "mapping of ", lbasename(file->path), NULL);
    uint32_t id = file->is_executable ? define_object(machine, name, EAR_MEMORY_MODULE_DATA,
                                                      module_of(machine, file), 0)
                                      : define_object(machine, name, EAR_MEMORY_MAPPED, 0, 0);
    free(name);
    return id;
}

static uint32_t variable_at(struct machine *machine, const struct mapping *image, uint64_t address)
{
    const struct symbol *variable = image_variable_at(image->file->image, address - image->bias);
    if (!variable)
        return 0;
    splay_tree_value *id = slot_of(image->file->variables, variable->start);
    if (!*id) {
        char *name = symbol_source_name(variable);
        *id = define_object(machine, name, EAR_MEMORY_GLOBAL, module_of(machine, image->file),
                            variable->size);
        define_block(machine, (uint32_t)*id, image->bias + variable->start, variable->size);
        free(name);
    }
    return (uint32_t)*id;
}

static uint32_t object_at(struct machine *machine, struct mapping *mapping, uint64_t address)
{
    struct mapped_file *file = mapping->file;
    uint32_t variable = mapping->code ? variable_at(machine, mapping, address) : 0;
    if (variable || !*file->path)
        return variable;
    if (!file->object)
        file->object = define_memory(machine, file);
    if (!mapping->is_listed && !file->is_executable && mapping->end)
        define_block(machine, file->object, mapping->start, mapping->end - mapping->start);
    mapping->is_listed = true;
    return file->object;
}

void machine_resolve(struct machine *machine, const struct pmu_sample *sample,
                     struct ear_sample *row)
{
    uint32_t thread =
        sample->thread ? sample->thread : (uint32_t)*slot_of(machine->thread_by_core, sample->core);
    struct task *task = task_of(machine, thread);
    if (sample->process)
        task->process = sample->process;
    if (!task->number) {
        task->number = ++machine->threads;
        ADD_ROW(machine->rows, THREADS, EAR_NUMBER(ID, task->number - 1),
                EAR_NUMBER(OS_THREAD, thread), EAR_NUMBER(TIME, row->time));
    }
    if (task->number == 1 && *task->name) {
        ADD_ROW(machine->rows, INFO, EAR_TEXT(NAME, "program"), EAR_TEXT(TEXT, task->name));
        *task->name = '\0';
    }
    struct process *process = process_of(machine, task->process);
    row->thread = task->number - 1;
    row->site =
        site_at(machine, mapping_at(machine, process, sample->instruction), sample->instruction);
    row->object =
        object_at(machine, mapping_at(machine, process, sample->address), sample->address);
}
