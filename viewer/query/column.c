/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/query/column.h"

#include "viewer/support/text.h"

const struct column_definition column_definitions[COLUMN_COUNT] = {
    [KEY_OBJECT] = {"object", .source = EAR_COLUMN_OBJECT, .is_text = true},
    [KEY_LINE] = {"line", .source = EAR_COLUMN_SITE, .is_text = true},
    [KEY_INSTRUCTION] = {"instruction", .source = EAR_COLUMN_SITE, .is_text = true},
    [KEY_FUNCTION] = {"function", .source = EAR_COLUMN_SITE, .is_text = true},
    [KEY_THREAD] = {"thread", .source = EAR_COLUMN_THREAD},
    [KEY_CORE] = {"core", .source = EAR_COLUMN_CORE},
    [KEY_REGION] = {"region", .source = EAR_COLUMN_REGION, .is_text = true},
    [KEY_FIELD] = {"field", .source = EAR_COLUMN_SITE, .is_text = true},
    [KEY_MEMORY] = {"memory", .source = EAR_COLUMN_OBJECT, .is_text = true},
    [KEY_MODULE] = {"module", .source = EAR_COLUMN_SITE, .is_text = true},
    [KEY_RANK] = {"rank", .source = EAR_COLUMN_PROCESS},
    [KEY_NODE] = {"node", .source = EAR_COLUMN_NODE},
    [KEY_LEVEL] = {"level", .source = EAR_COLUMN_LEVEL, .is_text = true},
    [KEY_TLB] = {"tlb", .source = EAR_COLUMN_TLB, .is_text = true},
    [KEY_ADDRESS] = {"address", .source = EAR_COLUMN_ADDRESS},
    [KEY_TIME] = {"time", .source = EAR_COLUMN_TIME},
    [KEY_BUCKET] = {"bucket", .source = EAR_COLUMN_LATENCY},
    [DETAIL_ORIGIN] = {.name = "origin", .is_text = true},
    [DETAIL_SIZE] = {.name = "size"},
    [DETAIL_EXPRESSION] = {.name = "expression", .is_text = true},
    [DETAIL_BIN_SIZE] = {.name = "bin_size"},
    [DETAIL_INTERVAL] = {.name = "interval"},
    [DETAIL_BUCKET_END] = {.name = "bucket_end"},
    [MEASURE_SAMPLES] = {"samples", .evidence = "measured"},
    [MEASURE_ACCESSES] = {"accesses", .evidence = "estimated"},
    [MEASURE_LOADS] = {"loads", .evidence = "estimated"},
    [MEASURE_STORES] = {"stores", .evidence = "estimated"},
    [MEASURE_LATENCY] = {"latency", .evidence = "measured"},
    [MEASURE_LATENCY_SHARE] = {"latency_share", .evidence = "estimated"},
    [MEASURE_TRAFFIC] = {"traffic", .evidence = "estimated"},
    [MEASURE_LATENCY_SUM] = {"latency_sum", .evidence = "estimated"},
    [MEASURE_L1_MISSES] = {"l1_misses", .evidence = "estimated"},
    [MEASURE_L2_MISSES] = {"l2_misses", .evidence = "estimated"},
    [MEASURE_LLC_MISSES] = {"llc_misses", .evidence = "estimated"},
    [MEASURE_TLB_MISSES] = {"tlb_misses", .evidence = "estimated"},
    [MEASURE_PAGE_WALKS] = {"page_walks", .evidence = "estimated"},
    [MEASURE_L1_STREAMED] = {"l1_streamed", .evidence = "estimated"},
    [MEASURE_L2_STREAMED] = {"l2_streamed", .evidence = "estimated"},
    [MEASURE_LLC_STREAMED] = {"llc_streamed", .evidence = "estimated"},
    [MEASURE_TLB_FILLS] = {"tlb_fills", .evidence = "estimated"},
    [MEASURE_WEIGHTED_MISSES] = {"weighted_misses", .evidence = "estimated"},
    [MEASURE_LINE_USE] = {"line_use", .evidence = "estimated"},
    [MEASURE_CONFLICTS] = {"conflicts", .evidence = "sampled"},
    [MEASURE_LINE_CONFLICTS] = {"line_conflicts", .evidence = "sampled"},
    [MEASURE_SHARE] = {"share", .evidence = "estimated"},
    [MEASURE_CUMULATIVE_SHARE] = {"cumulative_share", .evidence = "estimated"},
    [MEASURE_ACCESSES_MARGIN] = {"accesses_margin", .evidence = "95%"},
    [MEASURE_LATENCY_MARGIN] = {"latency_margin", .evidence = "95%"},
};

enum column column_named(const char *name)
{
    enum column column = 0;
    while (column < COLUMN_COUNT && !text_equal(name, column_definitions[column].name))
        column++;
    return column;
}

struct place place_unknown(const struct catalog *catalog)
{
    return (struct place){.site = catalog_site(catalog, 0),
                          .object = catalog_object(catalog, 0),
                          .region = catalog_region(catalog, 0),
                          .thread = NOT_KNOWN,
                          .core = NOT_KNOWN,
                          .node = NOT_KNOWN,
                          .process = NOT_KNOWN,
                          .rank = NOT_KNOWN,
                          .address = NOT_KNOWN,
                          .time = NOT_KNOWN,
                          .latency = NOT_KNOWN};
}

void place_set(struct place *place, const struct catalog *catalog, enum ear_column_id source,
               uint64_t value)
{
    switch (source) {
    case EAR_COLUMN_SITE:
        place->site = catalog_site(catalog, value);
        break;
    case EAR_COLUMN_OBJECT:
        place->object = catalog_object(catalog, value);
        break;
    case EAR_COLUMN_REGION:
        place->region = catalog_region(catalog, value);
        break;
    case EAR_COLUMN_PROCESS:
        place->process = value;
        place->rank = catalog_rank(catalog, value);
        break;
    case EAR_COLUMN_THREAD:
        place->thread = value;
        break;
    case EAR_COLUMN_CORE:
        place->core = value;
        break;
    case EAR_COLUMN_NODE:
        place->node = value < UINT16_MAX ? value : NOT_KNOWN;
        break;
    case EAR_COLUMN_LEVEL:
        place->level = value;
        break;
    case EAR_COLUMN_TLB:
        place->tlb = value;
        break;
    case EAR_COLUMN_ADDRESS:
        place->address = value;
        break;
    case EAR_COLUMN_TIME:
        place->time = value;
        break;
    case EAR_COLUMN_LATENCY:
        place->latency = value;
        break;
    default:
        break;
    }
}

struct place place_of_row(const struct catalog *catalog, const struct decoder *decoder,
                          uint32_t row)
{
    struct place place = place_unknown(catalog);
    for (column_set rest = decoder_columns(decoder) & ~COLUMN(LATENCY); rest; rest &= rest - 1) {
        enum ear_column_id id = (enum ear_column_id)__builtin_ctzll(rest);
        place_set(&place, catalog, id, decoder_value(decoder, id, row));
    }
    return place;
}

static const char *memory_name(const struct object *object)
{
    static const char *const names[] = {
        [EAR_MEMORY_UNKNOWN] = "unknown", [EAR_MEMORY_HEAP] = "heap",
        [EAR_MEMORY_STACK] = "stack",     [EAR_MEMORY_MODULE_DATA] = "program data",
        [EAR_MEMORY_MAPPED] = "mapped",   [EAR_MEMORY_SHARED] = "shared",
        [EAR_MEMORY_TEXT] = "text",       [EAR_MEMORY_THREAD_LOCAL] = "thread-local"};
    if (object->memory == EAR_MEMORY_GLOBAL)
        return object->name;
    if (object->memory == EAR_MEMORY_MODULE_DATA && object->in_library)
        return "library data";
    return names[object->memory < ARRAY_SIZE(names) ? object->memory : EAR_MEMORY_UNKNOWN];
}

static const char *level_name(uint64_t level)
{
    static const char *const names[] = {[EAR_LEVEL_L1] = "L1",
                                        [EAR_LEVEL_FILL_BUFFER] = "fill buffer",
                                        [EAR_LEVEL_L2] = "L2",
                                        [EAR_LEVEL_L3] = "L3",
                                        [EAR_LEVEL_REMOTE_CACHE] = "remote cache",
                                        [EAR_LEVEL_MEMORY] = "memory",
                                        [EAR_LEVEL_REMOTE_MEMORY] = "remote memory"};
    return level < ARRAY_SIZE(names) ? names[level] : NULL;
}

static const char *tlb_name(uint64_t tlb)
{
    static const char *const names[] = {[EAR_TLB_HIT] = "hit",
                                        [EAR_TLB_SECOND_LEVEL] = "second level",
                                        [EAR_TLB_WALK] = "page walk"};
    return tlb < ARRAY_SIZE(names) ? names[tlb] : NULL;
}

struct value place_value(const struct place *place, enum column column)
{
    switch (column) {
    case KEY_OBJECT:
        return text_value(place->object->name);
    case KEY_FIELD:
        return text_value(place->site->field);
    case KEY_MEMORY:
        return text_value(memory_name(place->object));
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
    case KEY_NODE:
        return integer_value(VALUE_ID, place->node);
    case KEY_RANK:
        return integer_value(VALUE_ID, place->rank);
    case KEY_LEVEL:
        return text_value(level_name(place->level));
    case KEY_TLB:
        return text_value(tlb_name(place->tlb));
    case KEY_TIME:
        return integer_value(VALUE_NANOSECONDS, place->time);
    case KEY_BUCKET:
        return integer_value(VALUE_COUNT, place->latency);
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
    if (key == KEY_OBJECT || (key == KEY_MEMORY && place->object->memory == EAR_MEMORY_GLOBAL))
        return (uintptr_t)place->object->identity;
    if (key == KEY_LEVEL || key == KEY_TLB)
        return key == KEY_LEVEL ? place->level : place->tlb;
    struct value value = place_value(place, key);
    if (value.kind == VALUE_UNKNOWN)
        return NOT_KNOWN;
    return value.kind == VALUE_TEXT ? (uintptr_t)value.text : value.integer;
}
