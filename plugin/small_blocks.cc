/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/small_blocks.h"

#include "plugin/metadata.h"
#include "plugin/machine.h"

namespace ear
{

namespace
{

tree unsigned_word()
{
    return unsigned_type_for(word_type());
}

tree bits(uint64_t value)
{
    return build_int_cstu(unsigned_word(), value);
}

tree load_heap_link(Code &code, size_t offset)
{
    return code.convert(unsigned_word(), code.value_of(heap_link(offset)));
}

/* The tags of the zone that holds `address`, or 0. */
tree find_zone(Code &code, tree address)
{
    tree zone = code.compute(BIT_AND_EXPR, code.compute(RSHIFT_EXPR, address, bits(EAR_ZONE_BITS)),
                             load_heap_link(code, offsetof(ear_heap_links, zone_mask)));
    tree entry = code.compute(PLUS_EXPR, load_heap_link(code, offsetof(ear_heap_links, zones)),
                              code.compute(MULT_EXPR, zone, bits(sizeof(void *))));
    return code.value_of(pointee(code, unsigned_word(), entry));
}

tree find_tag(Code &code, tree zone, tree address)
{
    tree offset = code.compute(BIT_AND_EXPR, address, bits((1u << EAR_ZONE_BITS) - 1));
    tree index = code.compute(RSHIFT_EXPR, offset, bits(EAR_SMALL_GRANULE_BITS));
    return code.compute(PLUS_EXPR, zone, code.compute(MULT_EXPR, index, bits(sizeof(uint32_t))));
}

bool is_worth_it(gcall *call, built_in_function function)
{
    return gimple_call_builtin_p(call, function) && !stmt_ends_bb_p(call) &&
           optimize_bb_for_speed_p(gimple_bb(call)) && optimize > 0;
}

tree load_function(Code &code, gcall *call, size_t offset)
{
    return code.convert(build_pointer_type(gimple_call_fntype(call)), load_heap_link(code, offset));
}

void call_instead(gcall *call, tree function)
{
    gimple_call_set_fn(call, function);
    gimple_call_set_nothrow(call, true);
    update_stmt(call);
}

} // namespace

tree pointee(Code &code, tree type, tree address)
{
    tree pointer = code.convert(build_pointer_type(type), address);
    return build2(MEM_REF, type, pointer, build_int_cst(build_pointer_type(char_type_node), 0));
}

std::optional<SmallMalloc> tag_in_line(gcall *call, tree receiver)
{
    if (!is_worth_it(call, BUILT_IN_MALLOC))
        return std::nullopt;
    tree requested = gimple_call_arg(call, 0);
    bool is_constant = TREE_CODE(requested) == INTEGER_CST;
    if (is_constant && compare_tree_int(requested, EAR_SMALL_LIMIT) >= 0)
        return std::nullopt;

    Code code(gimple_location(call));
    tree original = load_function(code, call, offsetof(ear_heap_links, allocate));
    code.insert_before(call);
    call_instead(call, original);

    tree address = code.convert(unsigned_word(), gimple_call_lhs(call));
    tree size = code.convert(unsigned_word(), requested);
    tree zone = find_zone(code, address);
    tree is_large =
        is_constant ? boolean_false_node : code.compute(GE_EXPR, size, bits(EAR_SMALL_LIMIT));
    code.branch_if(NE_EXPR,
                   code.compute(BIT_IOR_EXPR, code.compute(EQ_EXPR, zone, bits(0)), is_large),
                   boolean_false_node);
    gimple *branch = code.insert_after(call);
    basic_block otherwise = add_then_block(branch, profile_probability::very_unlikely());
    basic_block tagged = split_edge(find_edge(gimple_bb(branch), single_succ(otherwise)));

    tree tag = find_tag(code, zone, address);
    tree half =
        code.compute(BIT_AND_EXPR, code.compute(LSHIFT_EXPR, address, bits(EAR_HALF_GRANULE_SHIFT)),
                     bits(EAR_SMALL_LIMIT));
    tree value = code.convert(uint32_type_node, code.compute(BIT_IOR_EXPR, half, size));
    if (receiver)
        value = code.compute(BIT_IOR_EXPR, value, code.value_of(receiver));
    code.assign(pointee(code, uint32_type_node, tag), value);
    tag = code.convert(word_type(), tag);
    code.append_to(tagged);

    add_hook(code, EAR_HOOK_ALLOCATED, {},
             {code.convert(word_type(), address), code.convert(word_type(), size)});
    return SmallMalloc{tagged, tag, code.prepend_to(otherwise)};
}

void untag_in_line(gcall *call)
{
    if (!is_worth_it(call, BUILT_IN_FREE))
        return;
    Code code(gimple_location(call));
    tree function = create_tmp_reg(build_pointer_type(gimple_call_fntype(call)));
    code.assign(function, load_function(code, call, offsetof(ear_heap_links, release_any)));
    tree address = code.convert(unsigned_word(), code.value_of(gimple_call_arg(call, 0)));
    tree zone = find_zone(code, address);
    code.branch_if(NE_EXPR, zone, bits(0));
    basic_block in_zone =
        add_then_block(code.insert_before(call), profile_probability::very_likely());

    tree tag = pointee(code, uint32_type_node, find_tag(code, zone, address));
    tree size = code.compute(BIT_AND_EXPR, code.value_of(tag),
                             build_int_cst(uint32_type_node, EAR_SMALL_LIMIT - 1));
    code.branch_if(NE_EXPR, size, build_zero_cst(uint32_type_node));
    basic_block is_small =
        add_then_block(code.prepend_to(in_zone), profile_probability::very_likely());

    code.assign(unshare_expr(tag), build_zero_cst(uint32_type_node));
    code.assign(function, load_function(code, call, offsetof(ear_heap_links, release)));
    code.append_to(is_small);
    call_instead(call, function);
}

} // namespace ear
