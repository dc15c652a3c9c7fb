/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Takes the place of bisect.c where the build finds no METIS. */
#include <err.h>

#include "bisect.h"
#include "options.h"

/* NOLINTNEXTLINE(readability-non-const-parameter) */
void bisect(const struct hypergraph *graph, int32_t target, bool *side)
{
    (void)graph, (void)target, (void)side;
    errx(EXIT_ERROR, "--method partition needs METIS; this ear-reorder was built without. Use "
                     "--method windows, or install METIS and build again");
}
