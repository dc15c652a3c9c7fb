/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Stands in for app-kernel.c, which it loads as a library for the length of each call. */
#include <dlfcn.h>
#include <stdlib.h>

void permute(double *out, const double *in, const volatile int *picks, int length)
{
    /* The OpenMP library must outlive its threads. */
    void *openmp = dlopen("libgomp.so.1", RTLD_NOW);
    void *library = dlopen("libkernel.so", RTLD_NOW);
    if (!openmp || !library)
        abort();
    ((__typeof__(&permute))dlsym(library, "permute"))(out, in, picks, length);
    dlclose(library);
}
