/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The data behind histograms and heat maps: a row for each object in each bin of addresses, split
   into cells by thread or by time. */
#ifndef EARVIEW_CHART_ADDRESS_MAP_H
#define EARVIEW_CHART_ADDRESS_MAP_H

#include "viewer/query/elements.h"

/* The units that addresses are counted in. */
struct geometry {
    uint64_t line_size, page_size; /* usual ones if the trace has none, or gives nonsense */
    struct elements *elements;
};

struct geometry geometry_find(struct trace *trace);
void geometry_free(struct geometry *geometry);

/* Where bins of `size` start. Pages and lines lie where the machine has them. Other bins start
   with the object, so that they hold round numbers of elements. `object` can be NULL. */
struct bins bins_within(const struct geometry *geometry, const struct object *object,
                        const range_list *extents, uint64_t size);

/* The narrowest of those, in a power of two, of which at most `count` are touched. */
struct bins bins_fitting(const struct geometry *geometry, const struct object *object,
                         const range_list *extents, uint64_t count);

/* At most `count` bins of a round length, which cover the selected part of the run. */
struct time_axis {
    struct bins bins;
    size_t count;
};

struct time_axis time_axis_for(const struct trace *trace, const struct selection *selection,
                               size_t count);

struct address_map {
    struct result rows;  /* by address, until they are sorted */
    struct result cells; /* by address, object, and then thread or time */
};

/* Splits by time if given an axis, and by thread if not. */
struct address_map address_map_read(struct trace *trace, const struct selection *selection,
                                    struct bins bins, const struct time_axis *axis);
void address_map_free(struct address_map *map);

struct map_cells {
    const struct row *items;
    size_t count;
};

/* Those of a row, in order. */
struct map_cells address_map_cells(const struct address_map *map, const struct row *row);

/* Adds those of a row of a map that is split by thread, and normalizes the list. */
void address_map_add_threads(const struct address_map *map, const struct row *row,
                             range_list *threads);

#endif
