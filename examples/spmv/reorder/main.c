/* SPDX-License-Identifier: GPL-3.0-or-later */
/* ear-reorder: permutes a sparse matrix so that, in y = A x, threads share less of x. */
#include <err.h>
#include <inttypes.h>

#include "measure.h"
#include "outputs.h"
#include "partition.h"
#include "viewer/support/progress.h"
#include "write.h"

/* Indices are 32 bits. Memory goes by rows and columns too, which cost a file nothing to claim. */
enum { MOST_ENTRIES = 500 * 1000 * 1000, MOST_EMPTY = 10 * 1000 * 1000 };

static void check_size(const struct market_matrix *matrix, const char *name)
{
    size_t entries = matrix->count * (matrix->symmetry == MARKET_GENERAL ? 1 : 2);
    if (entries > MOST_ENTRIES)
        errx(EXIT_ERROR, "%s: more than %d entries", name, MOST_ENTRIES);
    if ((size_t)MAX(matrix->rows, matrix->cols) > entries + MOST_EMPTY)
        errx(EXIT_ERROR, "%s: %d x %d with %zu entries has more than %d empty rows or columns",
             name, matrix->rows, matrix->cols, matrix->count, MOST_EMPTY);
}

static enum column_rule choose_columns(const struct options *options,
                                       const struct market_matrix *matrix)
{
    if (!options->columns_given)
        return matrix->symmetry == MARKET_GENERAL ? COLUMNS_OWN : COLUMNS_SAME;
    if (options->columns == COLUMNS_SAME && matrix->rows != matrix->cols)
        errx(EXIT_ERROR, "%s: --columns same needs a square matrix, not %d x %d", options->input,
             matrix->rows, matrix->cols);
    return options->columns;
}

/* `windows` is set by that method alone. */
static struct ordering find_ordering(const struct options *options,
                                     const struct market_matrix *matrix,
                                     const struct pattern *by_row, const struct pattern *by_column,
                                     int32_t *windows)
{
    enum column_rule columns = choose_columns(options, matrix);
    /* Every row of an array reads all of x, so no order is better than another. */
    if (matrix->format == MARKET_ARRAY)
        return (struct ordering){identity_order(matrix->rows), identity_order(matrix->cols)};
    if (options->method == METHOD_WINDOWS)
        return order_by_windows(by_row, by_column, &options->windows, columns, windows);
    return order_by_partition(by_row, by_column, options->threads, columns);
}

static void print_change(const char *what, int32_t threads, int64_t before, int64_t after)
{
    char label[64];
    snprintf(label, sizeof label, threads ? "%s, %d threads" : "%s", what, threads);
    fprintf(stderr, "%-28s %12" PRId64 " %12" PRId64, label, before, after);
    fprintf(stderr, before ? " %6.2f\n" : "    n/a\n", (double)after / (double)MAX(before, 1));
}

static void print_summary(const struct pattern *by_row, const struct pattern *by_column,
                          const struct ordering *ordering, int32_t threads, int32_t windows)
{
    struct ordering input = {identity_order(by_row->rows), identity_order(by_row->cols)};
    fprintf(stderr, "%d x %d, %d entries", by_row->rows, by_row->cols, entry_count(by_row));
    fprintf(stderr, windows ? ", %d windows of rows\n" : "\n", windows);
    fprintf(stderr, "%-28s %12s %12s %6s\n", "", "before", "after", "ratio");
    print_change("total distance", 0, total_distance(by_row, input.rows),
                 total_distance(by_row, ordering->rows));
    struct conflict_table before = count_conflicts(by_column, &input, threads);
    struct conflict_table after = count_conflicts(by_column, ordering, threads);
    for (int i = 0; i < after.counts; i++)
        print_change("conflicts", after.at[i].threads, before.at[i].elements, after.at[i].elements);
    for (int i = 0; i < after.counts; i++)
        print_change("line conflicts", after.at[i].threads, before.at[i].lines, after.at[i].lines);
    print_change("most entries", threads, busiest_thread(by_row, input.rows, threads),
                 busiest_thread(by_row, ordering->rows, threads));
    ordering_free(&input);
}

int main(int argc, char **argv)
{
    struct options options = parse_options(argc, argv);
    if (!options.quiet)
        progress_begin();
    FILE *files[PRODUCTS];
    outputs_open(&options, files);
    struct market_matrix matrix;
    progress_tell("reading", PROGRESS_UNKNOWN);
    if (!market_read(&matrix, options.input))
        return EXIT_ERROR;
    check_size(&matrix, options.input);

    progress_tell("ordering", PROGRESS_UNKNOWN);
    struct pattern by_column = pattern_by_column(&matrix);
    struct pattern by_row = pattern_transpose(&by_column);
    int32_t windows = 0;
    struct ordering ordering = find_ordering(&options, &matrix, &by_row, &by_column, &windows);

    progress_tell("writing", PROGRESS_UNKNOWN);
    write_matrix(files[PRODUCT_MATRIX], &matrix, &ordering);
    if (files[PRODUCT_ROW_ORDER])
        write_order(files[PRODUCT_ROW_ORDER], ordering.rows, matrix.rows);
    if (files[PRODUCT_COLUMN_ORDER])
        write_order(files[PRODUCT_COLUMN_ORDER], ordering.cols, matrix.cols);
    outputs_commit();
    if (!options.quiet)
        print_summary(&by_row, &by_column, &ordering, options.threads, windows);
    ordering_free(&ordering);
    pattern_free(&by_row);
    pattern_free(&by_column);
    market_free(&matrix);
    return EXIT_SUCCESS;
}
