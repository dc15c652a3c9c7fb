/* SPDX-License-Identifier: MIT */
#include "runtime/nodes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "runtime/definitions.h"
#include "runtime/text_file.h"

#define NODES "/sys/devices/system/node/"
#define RECENT_PAGES 16

bool ear_has_several_nodes(void)
{
    return strpbrk(ear_first_line(NODES "online").text, ",-") != NULL;
}

void ear_define_nodes(void)
{
    struct ear_line online = ear_first_line(NODES "online");
    const char *last = online.text + strlen(online.text);
    while (last > online.text && last[-1] != ',' && last[-1] != '-')
        last--;
    char text[4096];
    size_t used = 0;
    for (unsigned long node = 0; node <= strtoul(last, NULL, 10) && used < sizeof text; node++)
        used += (size_t)snprintf(text + used, sizeof text - used, ";%s",
                                 ear_first_line(NODES "node%lu/cpulist", node).text);
    if (*last && used < sizeof text)
        ear_define_info("node_cores", text + 1);
}

/* Without target nodes, move_pages only reports. Samples of a burst often share a page. */
void ear_find_nodes(struct ear_sample *samples, size_t count)
{
    uintptr_t pages[EAR_NODE_BATCH], page_size = (uintptr_t)getpagesize();
    int nodes[EAR_NODE_BATCH];
    size_t page_of[EAR_NODE_BATCH], asked = 0;
    for (size_t index = 0; index < count; index++) {
        uintptr_t page = samples[index].address & -page_size;
        size_t found = asked > RECENT_PAGES ? asked - RECENT_PAGES : 0;
        while (found < asked && pages[found] != page)
            found++;
        if (found == asked)
            pages[asked++] = page;
        page_of[index] = found;
    }
    bool is_told = syscall(SYS_move_pages, 0, asked, pages, NULL, nodes, 0) == 0;
    for (size_t index = 0; index < count; index++)
        samples[index].node =
            is_told && nodes[page_of[index]] >= 0 ? (uint16_t)nodes[page_of[index]] : UINT16_MAX;
}
