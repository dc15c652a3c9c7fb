/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Names heap blocks. Their tags are made and cleared by the runtime. */
#include "plugin/aarch64/assembly.h"

namespace ear
{

void name_if_fresh(Code &code, const Naming &naming)
{
    Assembly assembly;
    std::string tag = assembly.scratch(), work = low_half(assembly.scratch()),
                pointer = assembly.input("r", naming.pointer),
                handle = naming.parameter ? assembly.input("r", naming.parameter) : pointer,
                fresh_block = assembly.state(offsetof(ear_state, fresh_block));
    assembly << "ldr x17," + fresh_block << "sub x17," + pointer + ",x17"
             << "cmp x17," + std::to_string(naming.is_indirect ? 1 : EAR_FRESH_REACH)
             << "b.hs " + Assembly::label("stale")
             << "ldr " + tag + "," + assembly.state(offsetof(ear_state, fresh_tag))
             << "cbz " + tag + "," + Assembly::label("stale");
    if (naming.receiver) {
        load_record(assembly, work, *naming.receiver);
        assembly << "ldr w17,[" + tag + "]"
                 << "bfxil " + work + ",w17,0," + std::to_string(EAR_RECEIVER_SHIFT)
                 << "str " + work + ",[" + tag + "]";
    }

    /* The complement of an address is far from every address. */
    if (naming.is_returned && naming.is_indirect)
        assembly << "ldr x17,[" + pointer + "]";
    else if (naming.is_returned || naming.parameter)
        assembly << "mov x17," + handle;
    else
        assembly << "ldr x17," + fresh_block << "mvn x17,x17";
    assembly << "str x17," + fresh_block << Assembly::label("stale") + ":";
    assembly.clobber("cc");
    assembly.add_to(code);
}

void set_container(Code &code, std::optional<Operand> receiver)
{
    Assembly assembly;
    if (receiver)
        load_record(assembly, "w17", *receiver);
    assembly << (receiver ? "str w17," : "str wzr,") +
                    assembly.state(offsetof(ear_state, container));
    assembly.add_to(code);
}

static tree load_heap_link(Code &code, Operand link)
{
    Assembly assembly;
    tree function = make_ssa_name(ptr_type_node);
    load_record(assembly, assembly.output("=r", function), link);
    assembly.add_to(code);
    return function;
}

tree load_bare_malloc(Code &code)
{
    return load_heap_link(code, heap_link(offsetof(ear_heap_links, allocate)));
}

void tag_after_bare_malloc(Code &code, const Naming &naming, tree size)
{
    add_hook(code, EAR_HOOK_ALLOCATED, {}, {naming.pointer, size});
    name_if_fresh(code, naming);
}

tree untag_for_free(Code &code, tree)
{
    return load_heap_link(code, heap_link(offsetof(ear_heap_links, release_any)));
}

} // namespace ear
