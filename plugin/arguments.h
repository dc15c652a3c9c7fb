/* SPDX-License-Identifier: GPL-3.0-or-later */
/* -fplugin-arg-eartrace-KEY=VALUE */
#ifndef EAR_PLUGIN_ARGUMENTS_H
#define EAR_PLUGIN_ARGUMENTS_H

#include "plugin/gcc.h"

namespace ear
{

/* Hands each to the part that it is for. False after an error. */
bool read_arguments(const plugin_name_args &plugin);

/* What `gcc -v --help` shows. */
const char *plugin_help();

} // namespace ear

#endif
