/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Code that may also be compiled for an accelerator, which has no runtime. */
#ifndef EAR_PLUGIN_DEVICES_H
#define EAR_PLUGIN_DEVICES_H

#include "plugin/gcc.h"

namespace ear
{

/* Takes the calls that stand for hooks out of such a function. Run it after OpenMP bodies are
   outlined, and before SSA form. */
void unmark_device_code(function *fn);

} // namespace ear

#endif
