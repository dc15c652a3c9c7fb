/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/export/export.h"

#include "viewer/query/scan.h"
#include "viewer/report/printer.h"

static const enum column place_columns[] = {
    KEY_TIME,        KEY_ADDRESS,       KEY_OBJECT, DETAIL_ORIGIN, KEY_FIELD,    KEY_THREAD,
    KEY_CORE,        KEY_NODE,          KEY_RANK,   KEY_REGION,    KEY_FUNCTION, KEY_LINE,
    KEY_INSTRUCTION, DETAIL_EXPRESSION, KEY_LEVEL,  KEY_TLB};
static const char *const own_columns[] = {"kind",    "size",         "weight",
                                          "latency", "latency_unit", "epoch"};

struct listing {
    const struct catalog *catalog;
    struct value latency_unit;
    bool kinds_known;
    struct printer printer;
};

static void add_event(struct listing *listing, const struct decoder *samples, uint32_t row)
{
    struct printer *printer = &listing->printer;
    struct place place = place_of_row(listing->catalog, samples, row);
    for (size_t index = 0; index < ARRAY_SIZE(place_columns); index++)
        printer_add(printer, place_value(&place, place_columns[index]));

    uint64_t flags = decoder_values(samples, EAR_COLUMN_FLAGS)[row];
    uint64_t size = decoder_values(samples, EAR_COLUMN_SIZE)[row];
    int64_t latency = (int64_t)decoder_values(samples, EAR_COLUMN_LATENCY)[row];
    bool timed = decoder_columns(samples) & COLUMN(LATENCY) && !(flags & EAR_SAMPLE_UNTIMED);
    const char *kind = flags & EAR_SAMPLE_STORE ? "store" : "load";
    printer_add(printer, text_value(listing->kinds_known ? kind : NULL));
    printer_add(printer, integer_value(VALUE_SIZE, size ? size : NOT_KNOWN));
    printer_add(printer,
                integer_value(VALUE_COUNT, decoder_value(samples, EAR_COLUMN_WEIGHT, row)));
    printer_add(printer, timed ? real_value(VALUE_READING, (double)latency) : text_value(NULL));
    printer_add(printer, listing->latency_unit);
    printer_add(printer, integer_value(VALUE_ID, decoder_value(samples, EAR_COLUMN_EPOCH, row)));
}

static bool take_samples(void *context, const struct batch *batch)
{
    struct listing *listing = context;
    for (size_t index = 0; index < batch->count; index++)
        add_event(listing, batch->decoder, batch->rows[index]);
    return !ferror(listing->printer.out);
}

void events_write(struct trace *trace, const struct selection *selection, bool json, FILE *out)
{
    struct listing listing = {.catalog = &trace->catalog,
                              .latency_unit =
                                  text_value(catalog_setting(&trace->catalog, "latency_unit")),
                              .kinds_known = !trace_is(trace, "access_kinds", "unknown"),
                              .printer = {.format = json ? FORMAT_JSON : FORMAT_CSV, .out = out}};
    for (size_t index = 0; index < ARRAY_SIZE(place_columns); index++)
        printer_add_known_column(&listing.printer, trace, NULL, place_columns[index]);
    for (size_t index = 0; index < ARRAY_SIZE(own_columns); index++)
        printer_add_column(&listing.printer, own_columns[index], NULL, NULL, false);
    scan(trace, selection,
         &(struct scanner){
             .columns = EVERY_COLUMN, .take_samples = take_samples, .context = &listing});
    printer_finish(&listing.printer);
}
