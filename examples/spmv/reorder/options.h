/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The command line of ear-reorder. */
#ifndef REORDER_OPTIONS_H
#define REORDER_OPTIONS_H

#include "windows.h"

enum { EXIT_ERROR = 2 };
enum method { METHOD_PARTITION, METHOD_WINDOWS };
enum product { PRODUCT_MATRIX, PRODUCT_ROW_ORDER, PRODUCT_COLUMN_ORDER, PRODUCTS };

struct options {
    const char *input;
    const char *outputs[PRODUCTS]; /* NULL if not wanted */
    enum method method;
    int32_t threads;
    struct window_settings windows;
    bool columns_given;
    enum column_rule columns;
    bool quiet;
};

/* Exits on an error, or after --help. */
struct options parse_options(int argc, char **argv);

#endif
