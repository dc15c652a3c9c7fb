/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Sparse matrix times vector, y = A x, as an example of a traced program:

       gcc -O2 -fopenmp -fplugin=eartrace.so *.c -o spmv
       ./spmv [-n PRODUCTS] [-r ROWS | MATRIX.mtx]
       earview report trace.ear

   The two pragmas in time_products() are all that it has to say to eartrace. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "csr.h"

/* The generated matrix reads a 16 MiB x in random order, and everything else in sequence. */
enum { GENERATED_ROWS = 1 << 21, GENERATED_ROW_LENGTH = 5 };
enum { EXIT_USAGE = 2, LINE_SIZE = 64 };
static const double DEFAULT_SECONDS = 1;

static void multiply(const struct csr *m, const double *x, double *y)
{
#pragma omp parallel
    {
        int64_t thread = omp_get_thread_num();
        int64_t threads = omp_get_num_threads();
        int64_t end = (thread + 1) * m->rows / threads;
        for (int64_t i = thread * m->rows / threads; i < end; i++) {
            double sum = 0;
            for (size_t j = m->row_start[i]; j < m->row_start[i + 1]; j++)
                sum += m->val[j] * x[m->col[j]];
            y[i] = sum;
        }
    }
}

/* Repeats the product `products` times or, if that is 0, for DEFAULT_SECONDS. */
static void time_products(const struct csr *m, const double *x, double *y, long products)
{
    long done = 0;
    double seconds;
    double start = omp_get_wtime();

#pragma ear begin("spmv")
    do {
        multiply(m, x, y);
        done++;
        seconds = omp_get_wtime() - start;
    } while (products ? done < products : seconds < DEFAULT_SECONDS);
#pragma ear end

    fprintf(stderr, "%ld products on %d threads, %.3g ms each\n", done, omp_get_max_threads(),
            1e3 * seconds / (double)done);
}

/* The same for any number of threads or products. The weights expose a misplaced row. */
static double checksum(const double *y, int32_t rows)
{
    double sum = 0;
    for (int32_t i = 0; i < rows; i++)
        sum += (1 + i % 5) * y[i];
    return sum;
}

static bool out_of_memory(void)
{
    fputs("spmv: out of memory\n", stderr);
    return false;
}

static bool run(const struct csr *m, long products)
{
    size_t lines = (size_t)m->cols * sizeof(double) / LINE_SIZE + 1;
    double *x = aligned_alloc(LINE_SIZE, lines * LINE_SIZE);
    double *y = calloc((size_t)m->rows, sizeof *y);
    bool ok = x && y;
    if (ok) {
        for (int32_t i = 0; i < m->cols; i++)
            x[i] = 1 + i % 7;
        time_products(m, x, y, products);
        printf("%d x %d, %zu entries, checksum %.17g\n", m->rows, m->cols, m->row_start[m->rows],
               checksum(y, m->rows));
    }
    free(x);
    free(y);
    return ok || out_of_memory();
}

/* Generates a matrix if `path` is NULL. */
static bool load(struct csr *m, const char *path, long rows)
{
    if (!path)
        return csr_generate(m, rows ? (int32_t)rows : GENERATED_ROWS, GENERATED_ROW_LENGTH) ||
               out_of_memory();

    struct market_matrix source;
    if (!market_read(&source, path))
        return false;
    if (source.field == MARKET_COMPLEX)
        fprintf(stderr, "%s is complex: multiplying by its real part\n", path);
    bool ok = csr_from_market(m, &source);
    market_free(&source);
    return ok || out_of_memory();
}

static bool parse_options(int argc, char **argv, long *products, long *rows)
{
    for (int option; (option = getopt(argc, argv, "n:r:")) != -1;) {
        if (option != 'n' && option != 'r')
            return false;
        char *end;
        long *number = option == 'n' ? products : rows;
        *number = strtol(optarg, &end, 10);
        if (*end || *number < 1 || *rows > INT32_MAX)
            return false;
    }
    return argc - optind <= (*rows ? 0 : 1);
}

int main(int argc, char **argv)
{
    long products = 0, rows = 0;
    if (!parse_options(argc, argv, &products, &rows)) {
        fputs("usage: spmv [-n PRODUCTS] [-r ROWS | MATRIX.mtx]\n"
              "By default, multiplies a generated matrix for about a second.\n",
              stderr);
        return EXIT_USAGE;
    }
    struct csr matrix;
    if (!load(&matrix, argv[optind], rows))
        return EXIT_FAILURE;
    bool ok = run(&matrix, products);
    csr_free(&matrix);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
