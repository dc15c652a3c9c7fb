/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Prints the nodes that the runtime finds for a touched page, an untouched one and the first again,
   and then the one that get_mempolicy gives for the first: -1 if the kernel does not tell. */
#include <linux/mempolicy.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "runtime/definitions.h"
#include "runtime/nodes.h"

void ear_define_info(const char *name, const char *text)
{
    printf("%s %s\n", name, text);
}

int main(void)
{
    size_t page = (size_t)getpagesize();
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return 1;
    pages[0] = 1;
    struct ear_sample samples[] = {{.address = (uintptr_t)pages + 8},
                                   {.address = (uintptr_t)pages + page},
                                   {.address = (uintptr_t)pages + 100}};
    ear_find_nodes(samples, 3);
    int node = -1;
    syscall(SYS_get_mempolicy, &node, NULL, 0, pages, MPOL_F_NODE | MPOL_F_ADDR);
    printf("%d %d %d %d\n", samples[0].node, samples[1].node, samples[2].node, node);
    return 0;
}
