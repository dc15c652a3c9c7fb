/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Sparse rows of 10 entries. */
#include "csr.h"

enum { PRODUCTS = REPEATS(4000) };

int main(void)
{
    run_csr(10, PRODUCTS);
}
