/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "tour.h"

#include "measure.h"
#include "neighbours.h"

/* Comparing every pair of rows in a column is quadratic in its length, so there is a budget. */
enum { PAIRS_PER_ENTRY = 64, FREE_PAIRS = 1 << 26 };

static int64_t pairs_within(const struct pattern *by_column, int64_t reach)
{
    int64_t pairs = 0;
    for (int32_t col = 0; col < by_column->rows; col++) {
        int64_t length = row_length(by_column, col);
        pairs += length * MIN(length, 2 * reach);
    }
    return pairs;
}

static int32_t affordable_reach(const struct pattern *by_column)
{
    int64_t budget = FREE_PAIRS + (int64_t)PAIRS_PER_ENTRY * entry_count(by_column);
    int32_t reach = PAIRS_PER_ENTRY / 2;
    while (reach < by_column->cols && pairs_within(by_column, 2L * reach) <= budget)
        reach *= 2;
    return reach;
}

static bool is_nearer(struct candidate a, struct candidate b)
{
    return a.distance < b.distance || (a.distance == b.distance && a.city < b.city);
}

static void offer(struct candidate *list, struct candidate candidate)
{
    int at = CANDIDATES - 1;
    if (!is_nearer(candidate, list[at]))
        return;
    for (; at > 0 && is_nearer(candidate, list[at - 1]); at--)
        list[at] = list[at - 1];
    list[at] = candidate;
}

/* Fills a city's candidates, and returns the nearest unvisited city or NONE. Matches beyond the
   reach go uncounted, so with dense columns a distance may be too high, but never too low. */
static int32_t look_around(struct neighbours *near, int32_t city, const bool *visited,
                           struct candidate *list)
{
    struct candidate next = {NONE, INT32_MAX};
    for (int i = 0; i < CANDIDATES; i++)
        list[i] = next;
    neighbours_find(near, city, NULL);
    int32_t length = row_length(near->by_row, city);
    for (int32_t i = 0; i < near->count; i++) {
        int32_t other = near->rows[i];
        struct candidate candidate = {other, length + row_length(near->by_row, other) -
                                                 2 * near->score[other]};
        offer(list, candidate);
        if (!visited[other] && is_nearer(candidate, next))
            next = candidate;
    }
    return next.city;
}

struct tour nearest_neighbour_tour(const struct pattern *by_row, const struct pattern *by_column)
{
    int32_t count = by_row->rows;
    struct tour tour = {by_row, new_indices(count, 0), new_zeros(count, sizeof *tour.candidates)};
    struct neighbours near = neighbours_new(by_row, by_column, affordable_reach(by_column));
    bool *visited = XCNEWVEC(bool, (size_t)count);
    for (int32_t i = 0, city = NONE, lowest = 0; i < count; i++) {
        while (visited[lowest])
            lowest++;
        if (city == NONE)
            city = lowest;
        tour.order[i] = city;
        visited[city] = true;
        city = look_around(&near, city, visited, tour.candidates[city]);
    }
    free(visited);
    neighbours_free(&near);
    return tour;
}
