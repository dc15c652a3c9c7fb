/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The options of earview db. */
#ifndef EARVIEW_DB_COMMAND_H
#define EARVIEW_DB_COMMAND_H

#include "viewer/report/subcommand.h"

enum db_option {
    DB_PARAM,
    DB_METER,
    DB_COUNTS,
    DB_PROGRAM,
    DB_REGION,
    DB_FUNCTION,
    DB_OPTION_COUNT
};

/* Returns NULL, or a message that the caller frees. */
char *run_add(const struct arguments *arguments);

#endif
