/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Sparse rows of 3 entries. */
#include "csr.h"

enum { PRODUCTS = REPEATS(4000) };

int main(void)
{
    run_csr(3, PRODUCTS);
}
