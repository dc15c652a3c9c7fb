/* SPDX-License-Identifier: GPL-3.0-or-later */
/* GCC's headers, in the order that they need. Include this first. */
#ifndef EAR_PLUGIN_GCC_H
#define EAR_PLUGIN_GCC_H

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "gcc-plugin.h"

#include "backend.h"
#include "tree.h"
#include "gimple.h"
#include "cfghooks.h"
#include "ssa.h"
#include "cgraph.h"
#include "c-family/c-common.h"
#include "diagnostic-core.h"
#include "fold-const.h"
#include "cfganal.h"
#include "cfgloop.h"
#include "gimple-iterator.h"
#include "gimplify.h"
#include "gimplify-me.h"
#include "tree-cfg.h"
#include "tree-eh.h"
#include "attribs.h"
#include "bversion.h"

#if BUILDING_GCC_MAJOR < 12
#include "plugin/gcc_11.h"
#endif

#include "runtime/abi.h"

#endif
