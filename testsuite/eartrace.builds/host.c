/* SPDX-License-Identifier: GPL-3.0-or-later */
#include <dlfcn.h>
#include <stdio.h>

int main(void)
{
    for (int number = 0; number < 12; number++) {
        char path[32];
        snprintf(path, sizeof path, "./lib%d.so", number);
        void *library = dlopen(path, RTLD_NOW);
        if (!library || ((int (*)(void))dlsym(library, "sum"))() != 0)
            return 1;
    }
}
