/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Allocators that objects.c cannot see into. */
#ifndef TEST_OBJECTS_H
#define TEST_OBJECTS_H

#include <stddef.h>

void *allocate_elsewhere(size_t size);
void allocate_into(char **result, size_t size);

#endif
