/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Operands in AT&T syntax. */
#ifndef EAR_PLUGIN_X86_64_ASSEMBLY_H
#define EAR_PLUGIN_X86_64_ASSEMBLY_H

#include "plugin/assembly.h"

namespace ear
{

/* The low half of a register operand. */
std::string low_half(const std::string &operand);
std::string constant(uint64_t value);
std::string in_memory(Operand record);

} // namespace ear

#endif
