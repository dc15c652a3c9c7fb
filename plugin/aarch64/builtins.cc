/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/aarch64/assembly.h"

namespace ear
{

constexpr size_t longest_vector = 256;
const size_t lanes_overrun = longest_vector - sizeof(ear_lanes::index);

unsigned predicate_lane_size(tree mask_type)
{
    if (GET_MODE_CLASS(TYPE_MODE(mask_type)) != MODE_VECTOR_BOOL)
        return 0;
    return static_cast<unsigned>(
        vector_element_size(BYTES_PER_SVE_VECTOR, TYPE_VECTOR_SUBPARTS(mask_type)));
}

void spill_predicate(Code &code, tree mask, tree lanes)
{
    Assembly assembly;
    std::string predicate = assembly.input("Upa", mask), place = assembly.input("r", lanes);
    char lane = "bhsd"[exact_log2(predicate_lane_size(TREE_TYPE(mask)))];
    for (size_t offset = 0; offset < sizeof(ear_lanes::mask); offset += 16)
        assembly << "stp xzr,xzr,[" + place + "," + std::to_string(offset) + "]";
    assembly << std::string("mov z31.") + lane + "," + predicate + "/z,-1"
             << "str z31,[" + place + "]";
    assembly.clobber("v31");
    assembly.clobber("memory");
    assembly.add_to(code);
}

/* Neon's loads and stores of whole vectors, such as __builtin_aarch64_ld2v4sf. */
std::optional<Access> target_builtin_access(gcall *call)
{
    std::string name = IDENTIFIER_POINTER(DECL_NAME(gimple_call_fndecl(call)));
    auto is = [&](const std::string &family) {
        std::string prefix = "__builtin_aarch64_" + family;
        return name.rfind(prefix, 0) == 0 && ISDIGIT(name[prefix.size()]) &&
               strchr("r_", name[prefix.size() + 1]) == nullptr;
    };
    bool is_store = is("st");
    if ((!is_store && !is("ld")) || gimple_call_num_args(call) != (is_store ? 2u : 1u))
        return std::nullopt;
    tree type = is_store ? TREE_TYPE(gimple_call_arg(call, 1)) : gimple_call_return_type(call);
    if (int_size_in_bytes(type) <= 0)
        return std::nullopt;
    return pointer_access(gimple_call_arg(call, 0), int_size_in_bytes(type),
                          EAR_SITE_VECTOR | (is_store ? EAR_SITE_STORE : 0));
}

} // namespace ear
