/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads CSV as people save it. */
#ifndef EARVIEW_DATA_CSV_FILE_H
#define EARVIEW_DATA_CSV_FILE_H

#include "viewer/data/dataset.h"

typedef bool heading_test(const char *cell, const void *wanted);

/* The test for a name. */
bool is_heading(const char *cell, const void *name);

/* The header is the widest early row with a cell that passes the test, under whichever separator
   gives one; what is above it is skipped. Returns NULL or a message, which the caller frees. Either
   way, free the dataset. */
char *csv_file_read(struct dataset *data, const char *path, heading_test *test, const void *wanted);

#endif
