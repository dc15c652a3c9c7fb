/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "vector.h"

void subtract(struct vector *difference, const struct vector *a, const struct vector *b)
{
    difference->x = a->x - b->x;
    difference->y = a->y - b->y;
    difference->z = a->z - b->z;
}

double dot(const struct vector *a, const struct vector *b)
{
    return a->x * b->x + a->y * b->y + a->z * b->z;
}
