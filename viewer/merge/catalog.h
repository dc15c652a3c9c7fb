/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Writes a catalog as the tables that it would be read from. */
#ifndef EARVIEW_MERGE_CATALOG_H
#define EARVIEW_MERGE_CATALOG_H

#include "runtime/trace/encode.h"
#include "viewer/trace/catalog.h"

bool catalog_write(const struct catalog *catalog, struct ear_encoder *encoder);

#endif
