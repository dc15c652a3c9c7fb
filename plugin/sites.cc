/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/sites.h"

#include "plugin/code_table.h"
#include "plugin/frames.h"
#include "plugin/metadata.h"
#include "plugin/receivers.h"
#include "plugin/source_loops.h"
#include "plugin/source_names.h"

namespace ear
{

namespace
{

struct Study {
    location_t location;
    unsigned flags;
};

/* By statement uid, which copies share. */
std::vector<Study> studies;

bool is_located(location_t location)
{
    return LOCATION_LOCUS(location) > BUILTINS_LOCATION;
}

/* Masked accesses and hoisted loads have lost their location: borrow a neighbour's. */
location_t locate(gimple *statement, const Access &access, location_t previous)
{
    if (is_located(gimple_location(statement)))
        return gimple_location(statement);
    tree result = gimple_get_lhs(statement);
    if (access.reference && is_located(EXPR_LOCATION(access.reference)))
        return EXPR_LOCATION(access.reference);

    for (int step = 0; step < 4 && result && TREE_CODE(result) == SSA_NAME; step++) {
        imm_use_iterator uses;
        use_operand_p use;
        tree onward = NULL_TREE;
        FOR_EACH_IMM_USE_FAST (use, uses, result) {
            gimple *user = USE_STMT(use);
            if (is_gimple_debug(user))
                continue;
            if (is_located(gimple_location(user)))
                return gimple_location(user);
            onward = gimple_get_lhs(user);
        }
        result = onward;
    }
    return previous;
}

tree collect_name(tree *operand, int *, void *names)
{
    if (TREE_CODE(*operand) == SSA_NAME)
        static_cast<std::vector<tree> *>(names)->push_back(*operand);
    return NULL_TREE;
}

/* Walks back from an address to the loads that it is computed from, within the same loop. */
void mark_address_sources(gimple *statement, Access access)
{
    constexpr size_t max_names = 24;
    std::vector<tree> names;
    for (tree *operand : {&access.reference, &access.pointer, &access.index})
        walk_tree(operand, collect_name, &names, nullptr);

    class loop *home = gimple_bb(statement)->loop_father;
    for (size_t next = 0; next < names.size() && next < max_names; next++) {
        gimple *source = SSA_NAME_DEF_STMT(names[next]);
        if (!gimple_bb(source) || gimple_bb(source)->loop_father != home ||
            std::find(names.begin(), names.end(), names[next]) != names.begin() + long(next))
            continue;
        if (gphi *merge = dyn_cast<gphi *>(source)) {
            for (unsigned index = 0; index < gimple_phi_num_args(merge); index++)
                collect_name(gimple_phi_arg_def_ptr(merge, index), nullptr, &names);
            continue;
        }
        if (gimple_uid(source))
            studies[gimple_uid(source)].flags |=
                EAR_SITE_FEEDS_ADDRESS | (source == statement ? EAR_SITE_CHASE : 0);
        ssa_op_iter operands;
        tree operand;
        FOR_EACH_SSA_TREE_OPERAND (operand, source, operands, SSA_OP_USE)
            names.push_back(operand);
    }
}

/* The early name is of the outermost reference at a location; what it indexes with is not. */
bool names_itself(const Access &access)
{
    tree reference = access.reference;
    if (reference && TREE_CODE(reference) == COMPONENT_REF) {
        tree owner = TYPE_IDENTIFIER(TREE_TYPE(TREE_OPERAND(reference, 0)));
        return owner && startswith(IDENTIFIER_POINTER(owner), ".omp_data");
    }
    return reference && DECL_P(reference);
}

AccessName name_of(const Access &access, location_t location, location_t shown)
{
    const AccessName *early = find_access_name(shown, access.is_store());
    /* What a library's method does inside is shown as the object that it was called on. */
    const Receiver *object = shown != location ? find_receiver(shown, object_channel) : nullptr;
    if (!early && object && !object->name.empty())
        return {object->name, ""};
    early = early ? early : find_access_name(location, access.is_store());
    /* A masked access borrows its location, perhaps from the other half of its statement. */
    if (!early && !access.reference)
        early = find_access_name(location, !access.is_store());
    if (early && !names_itself(access))
        return *early;
    Expressions late;
    if (access.reference)
        return late.name_access(access.reference);
    return {POINTER_TYPE_P(TREE_TYPE(access.pointer)) ? late.pointee_text(access.pointer) : "", "",
            access.mask ? access.site.size : 0u};
}

Site describe(const Access &access, const Study &study)
{
    std::vector<Frame> frames = shown_frames(study.location);
    const Frame &shown = frames[user_frame(frames)];
    AccessName name = name_of(access, study.location, shown.location);

    /* GCC has merged this access with those of neighbouring fields, under the location of one. */
    if (name.field_size && access.site.size > name.field_size && !name.field.empty())
        name.field = name.field.substr(0, name.field.rfind('.') + 1) + "*";

    Site site{place_at(name.expression, shown.location), function_name(shown.function), name.field,
              "", access.site};
    site.loops = describe_loops(frames, access.is_store());
    site.named_fields = describe_named_fields(frames, access.is_store());
    site.numbers.element_size = name.element_size;
    site.numbers.flags |= static_cast<uint8_t>(access.is_store() ? 0 : study.flags);
    for (const Frame &frame : frames) {
        Place place = place_at(function_name(frame.function), frame.location);
        site.inline_stack += (site.inline_stack.empty() ? "" : "\n") + place.name + " " +
                             place.file + ":" + std::to_string(place.line);
    }
    return site;
}

} // namespace

void study_accesses(function *fn)
{
    studies.assign(1, {});
    std::vector<std::pair<gimple *, Access>> found;
    location_t previous = DECL_SOURCE_LOCATION(fn->decl);

    basic_block block;
    FOR_EACH_BB_FN (block, fn)
        for (auto at = gsi_start_nondebug_bb(block); !gsi_end_p(at); gsi_next_nondebug(&at)) {
            gimple *statement = gsi_stmt(at);
            std::vector<Access> accesses = find_accesses(statement);
            gimple_set_uid(statement, accesses.empty() ? 0 : static_cast<unsigned>(studies.size()));
            if (!accesses.empty())
                studies.push_back({locate(statement, accesses[0], previous), 0});
            for (const Access &access : accesses)
                found.emplace_back(statement, access);
            if (is_located(gimple_location(statement)))
                previous = gimple_location(statement);
        }
    for (auto &[statement, access] : found)
        mark_address_sources(statement, access);
}

bool touches_memory(gimple *statement)
{
    return !is_gimple_debug(statement) && gimple_uid(statement) != 0;
}

Operand add_site_of(gimple *statement, const Access &access)
{
    Operand site = add_site(describe(access, studies[gimple_uid(statement)]));
    note_site(statement, access, site);
    return site;
}

} // namespace ear
