/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Every statement may change x16, which holds the address of the thread's ear_state, and x17. GCC
   chooses its branches by taking each piece between semicolons for 4 bytes, so none may be more. */
#ifndef EAR_PLUGIN_AARCH64_ASSEMBLY_H
#define EAR_PLUGIN_AARCH64_ASSEMBLY_H

#include "plugin/assembly.h"

namespace ear
{

/* The low half of a register operand. */
std::string low_half(const std::string &operand);

/* Loads as many bytes as `target` holds. Changes x17. */
void load_record(Assembly &assembly, const std::string &target, Operand record);

} // namespace ear

#endif
