/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The parts of the page's data. Each function returns a new reference. */
#ifndef EARVIEW_HTML_PARTS_H
#define EARVIEW_HTML_PARTS_H

#include <jansson.h>

#include "viewer/chart/address_map.h"
#include "viewer/chart/weight.h"
#include "viewer/findings/findings.h"

struct page {
    struct trace *trace;
    const struct selection *selection;
    struct geometry geometry;
    struct findings findings;
    LIST(struct place) charted; /* the objects that have a panel; the first panel is of them all */
    size_t object_count;
    range_list costliest_ids; /* of the objects in the first panel, which takes them over */
};

/* The index of the panel of the place's object; null if it has none. */
json_t *panel_number(const struct page *page, const struct place *place);

void choose_charted_objects(struct page *page);
json_t *panels_json(struct page *page);

json_t *tables_json(struct page *page);
json_t *latency_json(struct page *page);

json_t *findings_json(struct page *page);

/* As people read it. */
json_t *readable_json(struct value value);

/* Takes over `text`, which can be NULL. */
json_t *own_text_json(char *text);

/* A sortable table of the result's first `limit` rows, by number or else by weight. */
json_t *result_json(const struct page *page, const char *title, struct result *result,
                    enum column weight, size_t limit);

#endif
