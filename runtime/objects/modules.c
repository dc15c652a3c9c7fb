/* SPDX-License-Identifier: MIT */
#include "runtime/objects/modules.h"

#include "runtime/abi.h"
#include "runtime/definitions.h"
#include "runtime/memory.h"

_Atomic uint32_t ear_unloaded_modules;

static struct ear_loaded_module *_Atomic modules;

struct ear_loaded_module *ear_first_module(void)
{
    return atomic_load(&modules);
}

void ear_define_module(const struct ear_loaded_module *module, uint64_t end_ticks)
{
    EAR_DEFINE(EAR_TABLE_MODULES, EAR_NUMBER(ID, module->id), EAR_TEXT(NAME, module->path),
               EAR_TEXT(TEXT, module->build_id), EAR_NUMBER(ADDRESS, module->start),
               EAR_NUMBER(SIZE, module->end - module->start), EAR_NUMBER(TIME, module->load_ticks),
               EAR_NUMBER(END_TIME, end_ticks));
}

void ear_add_module(struct ear_loaded_module *module)
{
    static _Atomic uint32_t count;
    module->id = ++count;
    module->is_loaded = true;
    ear_define_module(module, 0);
    EAR_PUSH(&modules, module);
}

struct ear_loaded_module *ear_module_at(uintptr_t address)
{
    struct ear_loaded_module *module = ear_first_module();
    while (module && !(module->is_loaded && address >= module->start && address < module->end))
        module = module->next;
    return module;
}

struct ear_variable *ear_find_variable(struct ear_variables *variables, uintptr_t address)
{
    size_t low = 0, high = atomic_load(&variables->count);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        struct ear_variable *variable = &variables->items[middle];
        if (address < variable->start)
            high = middle;
        else if (address - variable->start >= variable->size)
            low = middle + 1;
        else
            return variable;
    }
    return NULL;
}

static struct ear_name *added_receivers[EAR_ADDED_RECEIVERS];

uint32_t ear_add_receiver(struct ear_name *name)
{
    static _Atomic uint32_t count;
    uint32_t index = count++;
    if (index >= EAR_ADDED_RECEIVERS)
        return 0;
    added_receivers[index] = name;
    return EAR_LAST_COMPILED_RECEIVER + 1 + index;
}

struct ear_name *ear_find_receiver(uint32_t number)
{
    if (number > EAR_LAST_COMPILED_RECEIVER)
        return added_receivers[number - EAR_LAST_COMPILED_RECEIVER - 1];
    for (struct ear_loaded_module *module = ear_first_module(); module; module = module->next) {
        uint32_t count = atomic_load(&module->receiver_count);
        if (count && number - module->first_receiver < count)
            return &module->receivers[number - module->first_receiver];
    }
    return NULL;
}
