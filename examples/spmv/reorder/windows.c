/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "windows.h"

#include <string.h>

#include "measure.h"
#include "tour.h"

/* Returns the number of windows. */
static int32_t cut_windows(const struct pattern *pattern, const struct window_settings *settings,
                           double threshold, int32_t *window_of)
{
    int32_t window = 0, size = 1;
    for (int32_t row = 1; row < pattern->rows; row++, size++) {
        if (size == settings->size ||
            (settings->variable && row_distance(pattern, row - 1, row) >= threshold)) {
            window++;
            size = 0;
        }
        window_of[row] = window;
    }
    return window + 1;
}

/* A window counts as one row with all the columns of its members. */
static int32_t *tour_windows(const struct pattern *by_column, const int32_t *window_of,
                             int32_t windows, bool local_search)
{
    struct pattern windows_by_column = pattern_rename(by_column, window_of, windows);
    struct pattern by_window = pattern_transpose(&windows_by_column);
    struct tour tour = nearest_neighbour_tour(&by_window, &windows_by_column);
    if (local_search)
        improve_tour(&tour);
    free(tour.candidates);
    pattern_free(&by_window);
    pattern_free(&windows_by_column);
    return tour.order;
}

static int32_t *order_rows(const struct pattern *by_row, const struct pattern *by_column,
                           const struct window_settings *settings, int32_t *windows)
{
    int32_t rows = by_row->rows;
    int32_t *order = identity_order(rows);
    int64_t before = total_distance(by_row, order);
    double threshold = settings->threshold < 0 ? (double)before / rows : settings->threshold;
    int32_t *window_of = new_indices(rows, 0);
    *windows = cut_windows(by_row, settings, threshold, window_of);

    int32_t *tour = tour_windows(by_column, window_of, *windows, settings->local_search);
    int32_t *place = invert_order(tour, *windows);
    for (int32_t row = 0; row < rows; row++)
        window_of[row] = place[window_of[row]];
    order = sort_order(order, rows, window_of, *windows);
    free(place);
    free(tour);
    free(window_of);
    if (total_distance(by_row, order) < before)
        return order;
    free(order);
    return identity_order(rows);
}

struct ordering order_by_windows(const struct pattern *by_row, const struct pattern *by_column,
                                 const struct window_settings *settings, enum column_rule columns,
                                 int32_t *row_windows)
{
    struct ordering ordering;
    int32_t column_windows;
#pragma omp parallel sections num_threads(2) if (columns == COLUMNS_OWN)
    {
#pragma omp section
        ordering.rows = order_rows(by_row, by_column, settings, row_windows);
#pragma omp section
        ordering.cols = columns == COLUMNS_OWN
                            ? order_rows(by_column, by_row, settings, &column_windows)
                            : identity_order(by_row->cols);
    }
    if (columns == COLUMNS_SAME)
        memcpy(ordering.cols, ordering.rows, (size_t)by_row->rows * sizeof *ordering.cols);
    return ordering;
}
