/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Built with the plugin, as two libraries whose objects have the names FIRST and SECOND, and once
   without. */
#include "work.h"

#ifndef NAME
#define NAME plain
#endif

DEFINE_WORK(library_work, NAME)

void *library_map(size_t count);
void *library_map(size_t count)
{
    return mmap(NULL, count * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}
