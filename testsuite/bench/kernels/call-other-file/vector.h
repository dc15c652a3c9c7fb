/* SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef BENCH_VECTOR_H
#define BENCH_VECTOR_H

struct vector {
    double x, y, z;
};

void subtract(struct vector *difference, const struct vector *a, const struct vector *b);
double dot(const struct vector *a, const struct vector *b);

#endif
