/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The tags of heap blocks, as runtime/abi.h lays them out. */
#include "plugin/x86_64/assembly.h"

namespace ear
{

namespace
{

/* An asm statement with two scratch registers, about one pointer. */
struct TagAssembly : Assembly {
    TagAssembly() : work(scratch()), tag(scratch()) {}

    void take_pointers(const Naming &naming)
    {
        fresh_block = state(offsetof(ear_state, fresh_block));
        fresh_tag = state(offsetof(ear_state, fresh_tag));
        pointer = input("l", naming.pointer);
        parameter = naming.parameter ? input("r", naming.parameter) : "";
    }

    /* Sets `tag` to the address of the pointer's small tag, or jumps if its zone has none. */
    void find_small_tag(const std::string &otherwise)
    {
        constexpr unsigned tag_size_bits = 2, shift = EAR_SMALL_GRANULE_BITS - tag_size_bits;
        *this << "mov " + pointer + "," + work << "shr " + constant(EAR_ZONE_BITS) + "," + work
              << "and " + in_memory(heap_link(offsetof(ear_heap_links, zone_mask))) + "," + work
              << "mov " + in_memory(heap_link(offsetof(ear_heap_links, zones))) + "," + tag
              << "mov (" + tag + "," + work + ",8)," + tag << "test " + tag + "," + tag
              << "jz " + otherwise << "mov " + pointer + "," + work
              << "and " + constant((1u << EAR_ZONE_BITS) - (1u << EAR_SMALL_GRANULE_BITS)) + "," +
                     low_half(work)
              << "shr " + constant(shift) + "," + low_half(work) << "add " + work + "," + tag;
    }

    void write_tag(const Naming &naming)
    {
        if (naming.receiver)
            *this << "or " + in_memory(*naming.receiver) + "," + low_half(work);
        *this << "mov " + low_half(work) + ",(" + tag + ")";
    }

    void name_if_fresh(const Naming &naming)
    {
        *this << "mov " + pointer + "," + work << "sub " + fresh_block + "," + work
              << "cmp " + constant(naming.is_indirect ? 1 : EAR_FRESH_REACH) + "," + work
              << "jae " + label("stale") << "mov " + fresh_tag + "," + tag
              << "test " + tag + "," + tag << "jz " + label("stale");
        if (naming.receiver) {
            *this << "mov (" + tag + ")," + low_half(work)
                  << "and " + constant(EAR_TAG_RUNTIME_BITS) + "," + low_half(work);
            write_tag(naming);
        }
        pass_on(naming);
        *this << label("stale") + ":";
    }

    /* The complement of an address is far from every address. */
    void pass_on(const Naming &naming)
    {
        if (naming.is_returned && naming.is_indirect)
            *this << "mov (" + pointer + ")," + work << "mov " + work + "," + fresh_block;
        else if (naming.is_returned || naming.parameter)
            *this << "mov " + (naming.parameter ? parameter : pointer) + "," + fresh_block;
        else
            *this << "notq " + fresh_block;
    }

    std::string work, tag, pointer, parameter, fresh_block, fresh_tag;
};

} // namespace

void name_if_fresh(Code &code, const Naming &naming)
{
    TagAssembly assembly;
    assembly.take_pointers(naming);
    assembly.name_if_fresh(naming);
    assembly.add_to(code);
}

void set_container(Code &code, std::optional<Operand> receiver)
{
    Assembly assembly;
    std::string id = receiver ? low_half(assembly.scratch()) : constant(0);
    std::string container = assembly.state(offsetof(ear_state, container));
    if (receiver)
        assembly << "mov " + in_memory(*receiver) + "," + id;
    (assembly << "movl " + id + "," + container).add_to(code);
}

tree load_bare_malloc(Code &code)
{
    Assembly assembly;
    tree function = make_ssa_name(ptr_type_node);
    assembly << "mov " + in_memory(heap_link(offsetof(ear_heap_links, allocate))) + "," +
                    assembly.output("=r", function);
    assembly.add_to(code);
    return function;
}

void tag_after_bare_malloc(Code &code, const Naming &naming, tree size)
{
    TagAssembly assembly;
    assembly.take_pointers(naming);
    std::string bytes = assembly.word_input(size), work = low_half(assembly.work),
                rare = Assembly::label("rare");
    if (TREE_CODE(size) != INTEGER_CST)
        assembly << "cmp " + constant(EAR_SMALL_LIMIT) + "," + bytes << "jae " + rare;
    assembly.find_small_tag(rare);
    assembly << "imul " + constant(1u << EAR_HALF_GRANULE_SHIFT) + "," +
                    low_half(assembly.pointer) + "," + work
             << "and " + constant(EAR_SMALL_LIMIT) + "," + work
             << "or " + low_half(bytes) + "," + work;
    assembly.write_tag(naming);
    if (naming.is_returned || naming.parameter) {
        assembly << "mov " + assembly.tag + "," + assembly.fresh_tag;
        assembly.pass_on(naming);
    }

    assembly.begin_rare_path();
    assembly.call_hook(EAR_HOOK_ALLOCATED, {}, {assembly.pointer, bytes});
    assembly.name_if_fresh(naming);
    assembly.end_rare_path();
    assembly.add_to(code);
}

tree untag_for_free(Code &code, tree pointer)
{
    TagAssembly assembly;
    tree function = make_ssa_name(ptr_type_node);
    std::string chosen = assembly.output("=r", function), rare = Assembly::label("rare");
    assembly.pointer = assembly.input("r", pointer);
    assembly.find_small_tag(rare);
    assembly << "testl " + constant(EAR_SMALL_LIMIT - 1) + ",(" + assembly.tag + ")"
             << "jz " + rare << "movl $0,(" + assembly.tag + ")"
             << "mov " + in_memory(heap_link(offsetof(ear_heap_links, release))) + "," + chosen;
    assembly.begin_rare_path();
    assembly << "mov " + in_memory(heap_link(offsetof(ear_heap_links, release_any))) + "," + chosen;
    assembly.end_rare_path();
    assembly.add_to(code);
    return function;
}

} // namespace ear
