/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/query/column.h"

#include "viewer/support/text.h"

const struct column_definition column_definitions[COLUMN_COUNT] = {
    [KEY_OBJECT] = {"object", .source = EAR_COLUMN_OBJECT},
    [KEY_FIELD] = {"field", .source = EAR_COLUMN_SITE},
    [KEY_MEMORY] = {"memory", .source = EAR_COLUMN_OBJECT},
    [KEY_FUNCTION] = {"function", .source = EAR_COLUMN_SITE},
    [KEY_LINE] = {"line", .source = EAR_COLUMN_SITE},
    [KEY_INSTRUCTION] = {"instruction", .source = EAR_COLUMN_SITE},
    [KEY_MODULE] = {"module", .source = EAR_COLUMN_SITE},
    [KEY_REGION] = {"region", .source = EAR_COLUMN_REGION},
    [KEY_THREAD] = {"thread", .source = EAR_COLUMN_THREAD},
    [KEY_CORE] = {"core", .source = EAR_COLUMN_CORE},
    [KEY_ADDRESS] = {"address", .source = EAR_COLUMN_ADDRESS},
    [DETAIL_ORIGIN] = {.name = "origin"},
    [DETAIL_SIZE] = {.name = "size"},
    [DETAIL_EXPRESSION] = {.name = "expression"},
    [DETAIL_BIN_SIZE] = {.name = "bin_size"},
    [MEASURE_SAMPLES] = {"samples", .evidence = "measured"},
    [MEASURE_ACCESSES] = {"accesses", .evidence = "estimated"},
    [MEASURE_LOADS] = {"loads", .evidence = "estimated"},
    [MEASURE_STORES] = {"stores", .evidence = "estimated"},
    [MEASURE_LATENCY] = {"latency", .evidence = "measured"},
    [MEASURE_LATENCY_SHARE] = {"latency_share", .evidence = "estimated"},
    [MEASURE_TRAFFIC] = {"traffic", .evidence = "estimated"},
};

enum column column_named(const char *name)
{
    enum column column = 0;
    while (column < COLUMN_COUNT && !text_equal(name, column_definitions[column].name))
        column++;
    return column;
}

bool column_is_numeric(enum column column)
{
    return column >= FIRST_MEASURE || column == DETAIL_SIZE || column == DETAIL_BIN_SIZE ||
           column == KEY_THREAD || column == KEY_CORE || column == KEY_ADDRESS;
}

struct place place_unknown(const struct catalog *catalog)
{
    return (struct place){.site = catalog_site(catalog, 0),
                          .object = catalog_object(catalog, 0),
                          .region = catalog_region(catalog, 0),
                          .thread = NOT_KNOWN,
                          .core = NOT_KNOWN,
                          .address = NOT_KNOWN};
}

void place_set(struct place *place, const struct catalog *catalog, enum ear_column_id source,
               uint64_t value)
{
    if (source == EAR_COLUMN_SITE)
        place->site = catalog_site(catalog, value);
    else if (source == EAR_COLUMN_OBJECT)
        place->object = catalog_object(catalog, value);
    else if (source == EAR_COLUMN_REGION)
        place->region = catalog_region(catalog, value);
    else if (source == EAR_COLUMN_THREAD)
        place->thread = value;
    else if (source == EAR_COLUMN_CORE)
        place->core = value;
    else if (source == EAR_COLUMN_ADDRESS)
        place->address = value;
}

static const char *memory_name(uint64_t memory)
{
    static const char *const names[] = {[EAR_MEMORY_UNKNOWN] = "unknown",
                                        [EAR_MEMORY_GLOBAL] = "global",
                                        [EAR_MEMORY_HEAP] = "heap",
                                        [EAR_MEMORY_STACK] = "stack",
                                        [EAR_MEMORY_MODULE_DATA] = "module data",
                                        [EAR_MEMORY_MAPPED] = "mapped",
                                        [EAR_MEMORY_SHARED] = "shared",
                                        [EAR_MEMORY_TEXT] = "text",
                                        [EAR_MEMORY_THREAD_LOCAL] = "thread-local"};
    return names[memory < ARRAY_SIZE(names) ? memory : EAR_MEMORY_UNKNOWN];
}

struct value place_value(const struct place *place, enum column column)
{
    switch (column) {
    case KEY_OBJECT:
        return text_value(place->object->name);
    case KEY_FIELD:
        return text_value(place->site->field);
    case KEY_MEMORY:
        return text_value(memory_name(place->object->memory));
    case KEY_FUNCTION:
        return text_value(place->site->function);
    case KEY_LINE:
        return text_value(place->site->line);
    case KEY_INSTRUCTION:
        return text_value(place->site->instruction);
    case KEY_MODULE:
        return text_value(place->site->module);
    case KEY_REGION:
        return text_value(place->region->name);
    case KEY_THREAD:
        return integer_value(VALUE_ID, place->thread);
    case KEY_CORE:
        return integer_value(VALUE_ID, place->core);
    case KEY_ADDRESS:
        return integer_value(VALUE_ADDRESS, place->address);
    case DETAIL_ORIGIN:
        return text_value(place->object->origin);
    case DETAIL_SIZE:
        return integer_value(VALUE_SIZE, place->object->size);
    case DETAIL_EXPRESSION:
        return text_value(place->site->expression);
    default:
        return text_value(NULL);
    }
}

uint64_t place_identity(const struct place *place, enum column key)
{
    if (key == KEY_OBJECT)
        return (uintptr_t)place->object->identity;
    struct value value = place_value(place, key);
    if (value.kind == VALUE_UNKNOWN)
        return NOT_KNOWN;
    return value.kind == VALUE_TEXT ? (uintptr_t)value.text : value.integer;
}
