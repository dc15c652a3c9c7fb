/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tells the runtime where a function's variables lie on the stack. runtime/abi.h has the method,
   at ear_frame_mark. */
#ifndef EAR_PLUGIN_LOCALS_H
#define EAR_PLUGIN_LOCALS_H

#include "plugin/gcc.h"

namespace ear
{

/* Before SSA form, while it can be told which variable the compiler's own storage is for. */
void name_stack_storage(function *fn);

/* Leaves none if the function may be too brief to pay for it. Call it before blocks are copied. */
void choose_locals(function *fn);

void mark_frame(function *fn);

/* After expansion, which has given the chosen variables their places. */
void list_locals();

/* Call it when garbage is marked. */
void keep_locals();

} // namespace ear

#endif
