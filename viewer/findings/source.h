/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the compiler noted of the source round a site: its loops, and the fields that they name. */
#ifndef EARVIEW_FINDINGS_SOURCE_H
#define EARVIEW_FINDINGS_SOURCE_H

#include "viewer/trace/catalog.h"

enum step_kind { STEP_UNKNOWN, STEP_CONSTANT, STEP_VARIABLE, STEP_IRREGULAR };
enum schedule { SCHEDULE_SERIAL, SCHEDULE_STATIC, SCHEDULE_DYNAMIC, SCHEDULE_RUNTIME };

struct source_loop {
    char *location; /* NULL: there is no such loop */
    enum schedule schedule;
    enum step_kind step_kind; /* of the site's address */
    uint64_t step;            /* bytes, either way, if it is constant */
};

struct source_loops {
    struct source_loop inner, outer;
    size_t depth;              /* of the nest, as far as it is noted */
    struct source_loop shared; /* the innermost that OpenMP shares out */
};

struct source_loops source_loops_of(const struct site *site);
/* Whether they have the same innermost loop. Several loops can start on one line. */
bool source_loops_match(const struct source_loops *a, const struct source_loops *b);

void source_loops_free(struct source_loops *loops);

struct named_field {
    uint64_t offset, size;
    char *name;
};
typedef LIST(struct named_field) field_list;

/* Adds the fields that the site's loop names, and returns their struct, whose name the caller
   frees. Its size is 0 if the site does not index an array of structs. */
struct named_field add_named_fields(field_list *fields, const struct site *site);
void field_list_free(field_list *fields);

#endif
