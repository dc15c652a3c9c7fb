/* SPDX-License-Identifier: MIT */
/* The names that EAR_OUTPUT stands for. */
#ifndef EAR_TRACE_NAME_H
#define EAR_TRACE_NAME_H

#include <limits.h>
#include <stdbool.h>

/* A later choice is for when a live process has the one before. */
#define EAR_NAME_CHOICES 3

/* Returns false, with errno set, if the name is too long. */
bool ear_name_trace(char name[PATH_MAX], unsigned choice);

/* The first choice, with EAR_WILDCARD for what differs between processes. */
#define EAR_WILDCARD "\1"
void ear_name_all_traces(char name[PATH_MAX]);

/* Whether EAR_OUTPUT names a device or a descriptor, which is the same for all processes. */
bool ear_output_is_device(void);

/* Whether all the processes of a node put their traces in one folder. */
bool ear_output_folder_is_common(void);

#endif
