/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The table from addresses of code to sites, for samples that the hardware takes. It adds
   only labels to the code. */
#ifndef EAR_PLUGIN_CODE_TABLE_H
#define EAR_PLUGIN_CODE_TABLE_H

#include "plugin/accesses.h"
#include "plugin/metadata.h"

class opt_pass;

namespace ear
{

/* The site that the instrumented copy gives an access, and so each copy of its statement. */
void note_site(gimple *statement, const Access &access, Operand site);

/* Call it once a function has its copies. */
void note_references(function *fn);

/* Runs when the instructions are final. */
opt_pass *new_code_table_pass();

void write_code_table(FILE *assembly, const char *sites_label);

} // namespace ear

#endif
