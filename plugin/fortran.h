/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Undoes what gfortran makes of arrays and common blocks. */
#ifndef EAR_PLUGIN_FORTRAN_H
#define EAR_PLUGIN_FORTRAN_H

#include "plugin/expression.h"

namespace ear
{

/* The record that holds the address and bounds of an allocatable, pointer or assumed-shape array.
 */
bool is_descriptor(tree type);

bool is_common_block(tree variable);

/* The union that holds variables which share their storage. */
bool is_equivalence(tree variable);

/* For the record that stands for a polymorphic scalar, the member that points to it; else null. */
tree class_data(tree type);

/* One that nothing has yet, with at least `room` free columns after it. Only for Fortran: in C,
   the order of locations tells which diagnostic pragmas hold. */
location_t new_location(const char *file, unsigned line, unsigned column = 1, unsigned room = 0);

/* Such as `(i - 1, j)`, for an ARRAY_REF with one linear index. */
std::string fortran_subscripts(const Expressions &expressions, tree reference);

/* The element whose address this POINTER_PLUS_EXPR computes. */
std::string fortran_element_text(const Expressions &expressions, gassign *sum);

} // namespace ear

#endif
