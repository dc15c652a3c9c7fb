/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/machine.h"

namespace ear
{

const size_t lanes_overrun = 0;

unsigned predicate_lane_size(tree)
{
    return 0;
}

void spill_predicate(Code &, tree, tree)
{
    gcc_unreachable();
}

std::optional<Access> target_builtin_access(gcall *call)
{
    std::string name = IDENTIFIER_POINTER(DECL_NAME(gimple_call_fndecl(call)));
    auto is = [&](const char *family) {
        return name.rfind(std::string("__builtin_ia32_") + family, 0) == 0;
    };
    auto argument = [&](unsigned index) { return gimple_call_arg(call, index); };
    unsigned count = gimple_call_num_args(call);
    tree result = gimple_call_return_type(call);

    if (is("gather") && !is("gatherpf") && count == 5)
        return lanes_access(false, result, argument(1), argument(3), argument(2), argument(4));
    if (is("scatter") && !is("scatterpf") && count == 5)
        return lanes_access(true, TREE_TYPE(argument(3)), argument(0), argument(1), argument(2),
                            argument(4));
    if (count == 0 || !POINTER_TYPE_P(TREE_TYPE(argument(0))))
        return std::nullopt;

    bool whole_vector = name.find("ss_") == std::string::npos &&
                        name.find("sd_") == std::string::npos &&
                        name.find("sh_") == std::string::npos;
    if (is("maskload") && count == 2)
        return lanes_access(false, result, argument(0), argument(1));
    if (is("maskstore") && count == 3)
        return lanes_access(true, TREE_TYPE(argument(2)), argument(0), argument(1));
    if (is("load") && count == 3 && whole_vector)
        return lanes_access(false, result, argument(0), argument(2));
    if (is("store") && count == 3 && whole_vector)
        return lanes_access(true, TREE_TYPE(argument(1)), argument(0), argument(2));
    if ((is("loadu") || is("loaddqu") || is("lddqu") || is("movntdqa")) && count == 1)
        return pointer_access(argument(0), int_size_in_bytes(result), EAR_SITE_VECTOR);
    if ((is("storeu") || is("storedqu") || is("movnt")) && count == 2)
        return pointer_access(argument(0), int_size_in_bytes(TREE_TYPE(argument(1))),
                              EAR_SITE_VECTOR | EAR_SITE_STORE |
                                  (is("movnt") ? EAR_SITE_NO_PROBE : 0));
    return std::nullopt;
}

} // namespace ear
