/* SPDX-License-Identifier: GPL-3.0-or-later */
/* list-samples TRACE: prints each sample as a Tcl dict, with its ids resolved. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "viewer/trace/trace.h"

static void print_text(const char *key, const char *text)
{
    printf("%s {%s} ", key, text ? text : "");
}

/* outer/inner */
static void print_region_path(const struct catalog *catalog, uint64_t id)
{
    const struct region *region = catalog_region(catalog, id);
    if (region->parent != 0 && region->parent != NOT_KNOWN) {
        print_region_path(catalog, region->parent);
        putchar('/');
    }
    fputs(region->name ? region->name : "", stdout);
}

static void print_sample(const struct trace *trace, uint32_t row)
{
    static const char *const numbers[EAR_COLUMN_LIMIT] = {
        [EAR_COLUMN_TIME] = "time",     [EAR_COLUMN_ADDRESS] = "address",
        [EAR_COLUMN_SIZE] = "size",     [EAR_COLUMN_THREAD] = "thread",
        [EAR_COLUMN_CORE] = "core",     [EAR_COLUMN_EPOCH] = "epoch",
        [EAR_COLUMN_WEIGHT] = "weight", [EAR_COLUMN_LATENCY] = "latency"};
    uint64_t values[EAR_COLUMN_LIMIT] = {0};
    putchar('{');
    for (enum ear_column_id id = EAR_COLUMN_ID; id < EAR_COLUMN_LIMIT; id++) {
        values[id] = decoder_value(trace->decoder, id, row);
        if (numbers[id])
            printf("%s %" PRId64 " ", numbers[id], (int64_t)values[id]);
    }
    const struct site *site = catalog_site(&trace->catalog, values[EAR_COLUMN_SITE]);
    const struct object *object = catalog_object(&trace->catalog, values[EAR_COLUMN_OBJECT]);
    print_text("kind", values[EAR_COLUMN_FLAGS] & EAR_SAMPLE_STORE ? "store" : "load");
    print_text("timed", values[EAR_COLUMN_FLAGS] & EAR_SAMPLE_UNTIMED ? "no" : "yes");
    print_text("function", site->function);
    print_text("line", site->line);
    print_text("expression", site->expression);
    print_text("field", site->field);
    print_text("inline_stack", site->inline_stack);
    print_text("loops", site->loops);
    print_text("named_fields", site->named_fields);
    print_text("instruction", site->instruction);
    print_text("object", object->name);
    print_text("origin", object->origin);
    printf("memory %" PRId64 " region {", (int64_t)object->memory);
    print_region_path(&trace->catalog, values[EAR_COLUMN_REGION]);
    puts("}}");
}

int main(int argc, char **argv)
{
    struct trace trace;
    if (argc != 2 || trace_open(&trace, argv[1])) {
        fputs("usage: list-samples TRACE\n", stderr);
        return EXIT_FAILURE;
    }
    for (size_t index = 0; index < trace.segments.count; index++) {
        struct chunk *chunk = trace.segments.items[index].samples;
        if (!decoder_load(trace.decoder, chunk, EVERY_COLUMN))
            return EXIT_FAILURE;
        for (uint32_t row = 0; row < chunk->header.rows; row++)
            print_sample(&trace, row);
    }
    trace_close(&trace);
}
