/* SPDX-License-Identifier: MIT */
/* The shape of a machine's data caches and TLBs. Not for hooks. */
#ifndef EAR_GEOMETRY_H
#define EAR_GEOMETRY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum ear_store { EAR_L1, EAR_L2, EAR_L3, EAR_TLB, EAR_STLB, EAR_STORES };

/* 0 stands for "not given". */
struct ear_geometry {
    struct ear_shape {
        uint64_t size; /* bytes of a cache, entries of a TLB */
        uint32_t ways;
    } stores[EAR_STORES];
    uint64_t line, page;
};

/* Reads the syntax of EAR_CACHE. Returns what is wrong with the text, or null. */
const char *ear_parse_geometry(const char *text, struct ear_geometry *geometry);

struct ear_geometry_text {
    char text[256];
};

/* What is given, in that syntax. */
struct ear_geometry_text ear_geometry_text(const struct ear_geometry *geometry);

/* Steps over a size such as 48K. */
uint64_t ear_take_size(const char **text);

/* Fills in one shape. A size given without ways takes the most ways, up to the other's, that divide
   it. */
void ear_add_shape(struct ear_geometry *geometry, enum ear_store store, struct ear_shape other);

/* Fills in what is not given and this machine tells. */
void ear_add_machine_geometry(struct ear_geometry *geometry);

/* Fills in what is not given, with values of a common server. */
void ear_add_common_geometry(struct ear_geometry *geometry);

/* How many last-level caches this machine has. */
unsigned ear_last_level_count(void);

/* Adds the INFO row `cache`, which holds what is given in the syntax of EAR_CACHE. */
void ear_define_geometry(const struct ear_geometry *geometry);

/* Adds the INFO row `last_level_cores`. */
void ear_define_last_levels(void);

#endif
