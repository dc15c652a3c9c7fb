/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Registers the plugin's passes and its callbacks. */
#include "plugin/gcc.h"

#include "plugin/sites.h"
#include "plugin/allocations.h"
#include "plugin/arguments.h"
#include "plugin/block_copies.h"
#include "plugin/callees.h"
#include "plugin/code_table.h"
#include "plugin/devices.h"
#include "plugin/exclusions.h"
#include "plugin/frames.h"
#include "plugin/hand_overs.h"
#include "plugin/inserted_regions.h"
#include "plugin/instrument.h"
#include "plugin/locals.h"
#include "plugin/loop_kinds.h"
#include "plugin/module.h"
#include "plugin/pragma.h"
#include "plugin/regions.h"
#include "plugin/source_names.h"
#include "plugin/machine.h"

#include "context.h"
#include "langhooks.h"
#include "output.h"
#include "tree-into-ssa.h"
#include "tree-pass.h"

#include <dlfcn.h>

namespace ear
{

namespace
{

bool has_any_work(function *fn)
{
    basic_block block;
    FOR_EACH_BB_FN (block, fn)
        if (has_work(block))
            return true;
    return false;
}

Summary instrument(function *fn)
{
    std::vector<gcall *> calls = calls_in(fn);
    bool counts_in_calls = std::any_of(calls.begin(), calls.end(), may_count_units);
    bool may_allocate_again = may_allocate_twice(fn);
    choose_locals(fn);
    study_accesses(fn);
    Summary summary{};
    if (has_any_work(fn))
        summary = can_copy(fn) ? instrument_with_copies(fn) : instrument_in_place(fn);
    note_references(fn);
    summary.counts_units |= counts_in_calls;
    summary.hands_back_blocks = name_allocations(fn, may_allocate_again);
    mark_frame(fn);
    return summary;
}

struct Pass : opt_pass {
    Pass(const char *name, unsigned (*run)(function *), opt_pass_type type = GIMPLE_PASS)
        : opt_pass({type, name, OPTGROUP_NONE, TV_PLUGIN_RUN, 0, 0, 0, 0, 0}, g), run(run)
    {
    }
    unsigned execute(function *fn) override { return run(fn); }
    unsigned (*run)(function *);
};

/* Before OpenMP lowering, while variables are still the user's own. */
unsigned early_pass(function *fn)
{
    note_source_names(fn);
    insert_regions(fn);
    scope_marked_regions(fn);
    return 0;
}

/* After OpenMP's bodies have become functions, and before any optimization. */
unsigned outlined_pass(function *fn)
{
    unmark_device_code(fn);
    name_stack_storage(fn);
    note_lowered_names(fn);
    return 0;
}

/* After every GIMPLE optimization, at the one place that all -O levels pass through. */
unsigned late_pass(function *fn)
{
    if (!is_excluded(fn->decl))
        record_summary(fn->decl, instrument(fn));
    add_region_hooks(fn, is_parallel_body(fn->decl));
    add_hand_over_hooks(fn);
    free_dominance_info(CDI_DOMINATORS);
    mark_virtual_operands_for_renaming(fn);
    update_ssa(TODO_update_ssa);
    return TODO_cleanup_cfg;
}

unsigned expanded_pass(function *)
{
    list_locals();
    return 0;
}

/* The runtime lies beside this library's folder. The loader has resolved the path. */
std::string runtime_path()
{
    Dl_info self{};
    dladdr(reinterpret_cast<void *>(&runtime_path), &self);
    std::string path = self.dli_fname;
    return path.substr(0, path.rfind('/', path.rfind('/') - 1) + 1) + EAR_RUNTIME_FILE;
}

void register_all(const char *name)
{
    auto insert_before = [&](const char *reference, opt_pass *pass) {
        register_pass_info place{pass, reference, 1, PASS_POS_INSERT_BEFORE};
        register_callback(name, PLUGIN_PASS_MANAGER_SETUP, nullptr, &place);
    };
    insert_before("omplower", new Pass("eartrace_names", early_pass));
    insert_before("ssa", new Pass("eartrace_outlined", outlined_pass));
    insert_before("optimized", new Pass("eartrace", late_pass));
    insert_before("vregs", new Pass("eartrace_locals", expanded_pass, RTL_PASS));
    insert_before("final", new_code_table_pass());

    auto on = [&](plugin_event event, plugin_callback_func callback) {
        register_callback(name, event, callback, nullptr);
    };
    on(PLUGIN_PRAGMAS, [](void *, void *) { register_pragma(); });
    on(PLUGIN_FINISH_PARSE_FUNCTION,
       [](void *function, void *) { check_pragmas_closed(static_cast<tree>(function)); });
    on(PLUGIN_ALL_IPA_PASSES_START, [](void *, void *) {
        find_callbacks();
        find_library_callers();
        report_unused_regions();
    });
    on(PLUGIN_ALL_PASSES_END, [](void *, void *) { forget_taken_addresses(); });
    on(PLUGIN_FINISH_UNIT, [](void *, void *) {
        if (asm_out_file && !seen_error())
            write_metadata(asm_out_file, runtime_path());
    });
    on(PLUGIN_GGC_MARKING, [](void *, void *) {
        for (tree root : {begin_function, end_function, name_function})
            gt_ggc_mx(root);
        mark_library_callers();
        keep_locals();
    });
}

/* Names and sites cannot follow a function into the link step, so the object is compiled now.
   A note, unlike a warning, does not stop a build under -Werror. */
void turn_off_lto()
{
    if (flag_lto)
        inform(UNKNOWN_LOCATION, "eartrace instruments this file now, so it gets no link-time "
                                 "optimization; %<-fno-lto%> silences this");
    flag_lto = nullptr;
    flag_generate_lto = 0;
}

} // namespace

} // namespace ear

int plugin_init(plugin_name_args *plugin_info, plugin_gcc_version *)
{
    if (!ear::read_arguments(*plugin_info))
        return 1;
    if (strcmp(lang_hooks.name, "GNU GIMPLE") == 0) {
        if (!flag_ltrans)
            inform(UNKNOWN_LOCATION, "eartrace does not instrument at link time: files that were "
                                     "compiled without it are not traced");
        return 0;
    }

    static struct plugin_info about {
        EAR_VERSION, ear::plugin_help()
    };
    register_callback(plugin_info->base_name, PLUGIN_INFO, nullptr, &about);
    if (!ear::target_is_supported()) {
        inform(UNKNOWN_LOCATION, "eartrace needs %s; this file is not instrumented",
               ear::supported_targets);
        return 0;
    }
    if (ear::is_linked_without_library()) {
        inform(UNKNOWN_LOCATION,
               "eartrace needs a program that the C library starts; this file is not instrumented");
        return 0;
    }
    ear::turn_off_lto();
    ear::register_all(plugin_info->base_name);
    return 0;
}
