/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/block_copies.h"

#include "plugin/callees.h"

#include "cfgloopmanip.h"

namespace ear
{

/* Past this, repairing the SSA form takes longer than the rest of the compilation. */
constexpr int max_copied_function = 4000; /* blocks */

/* A label with a name would be defined twice. */
static bool defines_symbol(const gasm *assembly)
{
    std::string text = gimple_asm_string(assembly);
    for (size_t colon = text.find(':'); colon != std::string::npos;
         colon = text.find(':', colon + 1)) {
        size_t start = colon;
        while (start > 0 && (ISIDNUM(text[start - 1]) || text[start - 1] == '.'))
            start--;
        if (start < colon && !ISDIGIT(text[start]) &&
            (start == 0 || !strchr("%=", text[start - 1])))
            return true;
    }
    return false;
}

bool can_copy(function *fn)
{
    basic_block block;
    FOR_EACH_BB_FN (block, fn) {
        if (bb_has_abnormal_pred(block) || !can_duplicate_block_p(block))
            return false;
        for (auto at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            if (gasm *assembly = dyn_cast<gasm *>(gsi_stmt(at));
                assembly && defines_symbol(assembly))
                return false;
    }
    std::vector<gcall *> calls = calls_in(fn);
    return n_basic_blocks_for_fn(fn) <= max_copied_function &&
           std::none_of(calls.begin(), calls.end(), may_see_call_site);
}

BlockMap copy_blocks(std::vector<basic_block> blocks, profile_probability share)
{
    initialize_original_copy_tables();
    std::unordered_set<basic_block> members(blocks.begin(), blocks.end());
    for (class loop *loop : loops_list(cfun, 0))
        if (members.count(loop->header)) {
            class loop *outer_copy = get_loop_copy(loop_outer(loop));
            duplicate_loop(loop, outer_copy ? outer_copy : loop_outer(loop));
        }

    std::vector<basic_block> copies(blocks.size());
    unsigned count = static_cast<unsigned>(blocks.size());
    copy_bbs(blocks.data(), count, copies.data(), nullptr, 0, nullptr, get_loop(cfun, 0),
             EXIT_BLOCK_PTR_FOR_FN(cfun)->prev_bb, false);
    add_phi_args_after_copy(copies.data(), count, nullptr);
    free_original_copy_tables();

    BlockMap copy_of;
    for (size_t index = 0; index < blocks.size(); index++) {
        copies[index]->count = copies[index]->count.apply_probability(share);
        copy_of[blocks[index]] = copies[index];
    }
    return copy_of;
}

} // namespace ear
