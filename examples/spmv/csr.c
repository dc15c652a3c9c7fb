/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "csr.h"

#include <stdlib.h>
#include <string.h>

/* eartrace names each block after the variable that receives it: m->row_start, m->col, m->val. */
static bool allocate(struct csr *m, int32_t rows, int32_t cols, size_t entries)
{
    m->rows = rows;
    m->cols = cols;
    m->row_start = calloc((size_t)rows + 1, sizeof *m->row_start);
    m->col = calloc(entries + 1, sizeof *m->col); /* calloc may refuse an empty block */
    m->val = calloc(entries + 1, sizeof *m->val);
    if (m->row_start && m->col && m->val)
        return true;
    csr_free(m);
    return false;
}

void csr_free(struct csr *m)
{
    free(m->row_start);
    free(m->col);
    free(m->val);
    *m = (struct csr){0};
}

static size_t count_mirrors(const struct market_matrix *source)
{
    size_t count = 0;
    for (size_t i = 0; i < source->count; i++)
        count += market_has_mirror(source, &source->entries[i]);
    return count;
}

static void find_row_starts(struct csr *m, const struct market_matrix *source)
{
    for (size_t i = 0; i < source->count; i++) {
        m->row_start[source->entries[i].row + 1]++;
        if (market_has_mirror(source, &source->entries[i]))
            m->row_start[source->entries[i].col + 1]++;
    }
    for (int32_t i = 0; i < m->rows; i++)
        m->row_start[i + 1] += m->row_start[i];
}

/* Uses the row's start as its cursor, which so ends up at the start of the next row. */
static void place(struct csr *m, int32_t row, int32_t col, double value)
{
    size_t j = m->row_start[row]++;
    m->col[j] = col;
    m->val[j] = value;
}

bool csr_from_market(struct csr *m, const struct market_matrix *source)
{
    if (!allocate(m, source->rows, source->cols, source->count + count_mirrors(source)))
        return false;
    find_row_starts(m, source);
    for (size_t i = 0; i < source->count; i++) {
        const struct market_entry *entry = &source->entries[i];
        place(m, entry->row, entry->col, market_real(source, entry, false));
        if (market_has_mirror(source, entry))
            place(m, entry->col, entry->row, market_real(source, entry, true));
    }
    memmove(m->row_start + 1, m->row_start, (size_t)m->rows * sizeof *m->row_start);
    m->row_start[0] = 0;
    return true;
}

bool csr_generate(struct csr *m, int32_t rows, size_t row_length)
{
    if (!allocate(m, rows, rows, (size_t)rows * row_length))
        return false;
    unsigned short seed[3] = {1, 2, 3};
    size_t j = 0;
    for (int32_t i = 0; i < rows; i++) {
        for (size_t k = 0; k < row_length; k++, j++) {
            m->col[j] = k == 0 ? i : (int32_t)(nrand48(seed) % rows);
            m->val[j] = k == 0 ? (double)row_length : -1;
        }
        m->row_start[i + 1] = j;
    }
    return true;
}
