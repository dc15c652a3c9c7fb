/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/accesses.h"

#include "plugin/exclusions.h"
#include "plugin/machine.h"

#include "internal-fn.h"
#include "tree-ssa-address.h"

namespace ear
{

/* Anything larger is a bulk access. */
constexpr int64_t largest_single_access = 64;

Access pointer_access(tree pointer, int64_t size, unsigned flags)
{
    Access access;
    access.pointer = pointer;
    if (size > largest_single_access) {
        access.bulk_size = size_int(size);
        flags |= EAR_SITE_BULK;
    } else {
        access.site.size = static_cast<uint8_t>(size);
    }
    access.site.flags = static_cast<uint8_t>(flags);
    return access;
}

static Access bulk_access(tree pointer, tree size, unsigned flags)
{
    if (tree_fits_shwi_p(size) && tree_to_shwi(size) > 0)
        return pointer_access(pointer, tree_to_shwi(size), flags);
    Access access = pointer_access(pointer, 0, flags | EAR_SITE_BULK);
    access.bulk_size = size;
    return access;
}

static uint8_t lane_count(tree vector_type)
{
    return static_cast<uint8_t>(constant_lower_bound(TYPE_VECTOR_SUBPARTS(vector_type)));
}

static uint8_t lane_size(tree vector_type)
{
    return static_cast<uint8_t>(int_size_in_bytes(TREE_TYPE(vector_type)));
}

std::optional<Access> lanes_access(bool is_store, tree vector_type, tree pointer, tree mask,
                                   tree index, tree scale)
{
    /* An array of vectors is loaded or stored interleaved. */
    int64_t interleaved = 1;
    if (TREE_CODE(vector_type) == ARRAY_TYPE) {
        interleaved = tree_to_shwi(TYPE_MAX_VALUE(TYPE_DOMAIN(vector_type))) + 1;
        vector_type = TREE_TYPE(vector_type);
    }
    if (!VECTOR_TYPE_P(vector_type) || (index && !tree_fits_uhwi_p(scale)))
        return std::nullopt;
    Access access = pointer_access(pointer, interleaved * lane_size(vector_type),
                                   EAR_SITE_VECTOR | (is_store ? EAR_SITE_STORE : 0));
    access.mask = mask;
    access.site.lanes = lane_count(vector_type);
    tree mask_type = TREE_TYPE(mask);
    if (unsigned bytes = predicate_lane_size(mask_type)) {
        access.site.mask_size = static_cast<uint8_t>(bytes);
        access.site.lanes = static_cast<uint8_t>(sizeof(ear_lanes::mask) / bytes);
    } else if (VECTOR_TYPE_P(mask_type) && !SCALAR_INT_MODE_P(TYPE_MODE(mask_type)))
        access.site.mask_size = lane_size(mask_type);
    if (index) {
        access.index = index;
        if (!predicate_lane_size(mask_type))
            access.site.lanes = std::min(access.site.lanes, lane_count(TREE_TYPE(index)));
        access.site.index_size = lane_size(TREE_TYPE(index));
        access.site.scale = static_cast<uint8_t>(tree_to_uhwi(scale));
    }
    return access;
}

/* A local that is never addressed and fits a register will live in one. */
static bool lives_in_memory(tree base)
{
    if (TREE_CODE(base) == MEM_REF || TREE_CODE(base) == TARGET_MEM_REF)
        return ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(base)));
    if (TREE_CODE(base) == STRING_CST)
        return true;
    if (VAR_P(base))
        return !DECL_HARD_REGISTER(base) &&
               ADDR_SPACE_GENERIC_P(TYPE_ADDR_SPACE(TREE_TYPE(base))) &&
               (is_global_var(base) || TREE_ADDRESSABLE(base) || DECL_MODE(base) == BLKmode);
    return (TREE_CODE(base) == PARM_DECL || TREE_CODE(base) == RESULT_DECL) &&
           TREE_ADDRESSABLE(base);
}

/* The bytes that hold a bit-field, or the reference itself. */
static tree addressable_part(tree reference)
{
    tree part = reference;
    for (tree inner = reference; handled_component_p(inner); inner = TREE_OPERAND(inner, 0)) {
        if (TREE_CODE(inner) == BIT_FIELD_REF) {
            part = TREE_OPERAND(inner, 0);
        } else if (TREE_CODE(inner) == COMPONENT_REF &&
                   DECL_BIT_FIELD_TYPE(TREE_OPERAND(inner, 1))) {
            tree holder = DECL_BIT_FIELD_REPRESENTATIVE(TREE_OPERAND(inner, 1));
            part = holder ? build3(COMPONENT_REF, TREE_TYPE(holder), TREE_OPERAND(inner, 0), holder,
                                   TREE_OPERAND(inner, 2))
                          : TREE_OPERAND(inner, 0);
        }
    }
    return part;
}

/* A BIT_FIELD_REF picks bits from a whole struct or vector; only their bytes are touched. */
static int64_t first_byte(tree reference)
{
    return TREE_CODE(reference) == BIT_FIELD_REF
               ? tree_to_shwi(TREE_OPERAND(reference, 2)) / BITS_PER_UNIT
               : 0;
}

static int64_t bytes_touched(tree reference)
{
    if (TREE_CODE(reference) != BIT_FIELD_REF)
        return int_size_in_bytes(TREE_TYPE(addressable_part(reference)));
    if (!tree_fits_shwi_p(TREE_OPERAND(reference, 2)))
        return 0;
    int64_t end_bit =
        tree_to_shwi(TREE_OPERAND(reference, 2)) + tree_to_shwi(TREE_OPERAND(reference, 1));
    return (end_bit + BITS_PER_UNIT - 1) / BITS_PER_UNIT - first_byte(reference);
}

static std::vector<tree> marked_globals;

void forget_taken_addresses()
{
    for (tree variable : marked_globals)
        TREE_ADDRESSABLE(variable) = 0;
    marked_globals.clear();
}

static void mark_addressable_for_now(tree base)
{
    if (DECL_P(base) && !TREE_ADDRESSABLE(base) && is_global_var(base))
        marked_globals.push_back(base);
    if (DECL_P(base))
        TREE_ADDRESSABLE(base) = 1;
}

tree address_of(const Access &access)
{
    if (access.pointer)
        return access.pointer;
    tree part = addressable_part(access.reference);
    mark_addressable_for_now(get_base_address(part));
    tree address = TREE_CODE(part) == TARGET_MEM_REF ? tree_mem_ref_addr(ptr_type_node, part)
                                                     : build_fold_addr_expr(unshare_expr(part));
    return fold_build_pointer_plus_hwi(address, first_byte(access.reference));
}

static void add_reference(std::vector<Access> &accesses, tree reference, unsigned flags)
{
    if (!reference || is_gimple_reg(reference) ||
        !(DECL_P(reference) || REFERENCE_CLASS_P(reference)))
        return;
    tree base = get_base_address(reference);
    if (!base || !lives_in_memory(base))
        return;
    tree type = TREE_TYPE(reference);
    tree scalable_size = TYPE_SIZE_UNIT(type);
    if (scalable_size && POLY_INT_CST_P(scalable_size)) {
        if (TREE_CODE(reference) == MEM_REF || TREE_CODE(reference) == TARGET_MEM_REF) {
            accesses.push_back(bulk_access(NULL_TREE, scalable_size, flags | EAR_SITE_VECTOR));
            accesses.back().reference = reference;
        }
        return;
    }
    int64_t size = bytes_touched(reference);
    if (size <= 0 || is_empty_type(type))
        return;

    flags |= VECTOR_TYPE_P(type) ? EAR_SITE_VECTOR : 0;
    flags |= TREE_THIS_VOLATILE(reference) ? EAR_SITE_VOLATILE | EAR_SITE_NO_PROBE : 0;
    accesses.push_back(pointer_access(NULL_TREE, size, flags));
    accesses.back().reference = reference;
    if (VECTOR_TYPE_P(type) && size == int_size_in_bytes(type))
        accesses.back().site.part_size = lane_size(type);
}

/* The arguments start with the base, the offsets and their scale. */
static std::optional<Access> indexed_access(gcall *call)
{
    auto argument = [&](int index) { return gimple_call_arg(call, static_cast<unsigned>(index)); };
    internal_fn function = gimple_call_internal_fn(call);
    int stored = internal_fn_stored_value_index(function), mask = internal_fn_mask_index(function);
    tree value = stored >= 0 ? argument(stored) : gimple_call_lhs(call);
    if (!value)
        return std::nullopt;
    return lanes_access(stored >= 0, TREE_TYPE(value), argument(0),
                        mask >= 0 ? argument(mask)
                                  : build_all_ones_cst(truth_type_for(TREE_TYPE(value))),
                        argument(1), argument(2));
}

static std::optional<Access> internal_access(gcall *call)
{
    auto argument = [&](unsigned index) { return gimple_call_arg(call, index); };
    constexpr unsigned atomic_store = EAR_SITE_ATOMIC | EAR_SITE_STORE;
    std::string name = internal_fn_name(gimple_call_internal_fn(call));

    if ((name == "MASK_LOAD" || name == "MASK_LOAD_LANES") && gimple_call_lhs(call))
        return lanes_access(false, TREE_TYPE(gimple_call_lhs(call)), argument(0), argument(2));
    if (name == "MASK_STORE" || name == "MASK_STORE_LANES")
        return lanes_access(true, TREE_TYPE(argument(3)), argument(0), argument(2));
    if (internal_gather_scatter_fn_p(gimple_call_internal_fn(call)))
        return indexed_access(call);
    if (name == "ATOMIC_COMPARE_EXCHANGE")
        return pointer_access(argument(0), tree_to_shwi(argument(3)) & 0xff, atomic_store);
    if (name.rfind("ATOMIC_BIT_TEST", 0) == 0)
        return pointer_access(argument(0), int_size_in_bytes(TREE_TYPE(argument(2))), atomic_store);
    if (name.rfind("ATOMIC_", 0) == 0 && name.find("_FETCH_CMP_0") != std::string::npos)
        return pointer_access(argument(1), int_size_in_bytes(TREE_TYPE(argument(2))), atomic_store);
    return std::nullopt;
}

/* GCC has resolved these to names that end in their size. A read-modify-write is one store. */
static std::optional<Access> atomic_access(gcall *call)
{
    std::string name = IDENTIFIER_POINTER(DECL_NAME(gimple_call_fndecl(call)));
    if (name.rfind("__atomic_", 0) != 0 && name.rfind("__sync_", 0) != 0)
        return std::nullopt;
    int64_t size = name == "__atomic_test_and_set" || name == "__atomic_clear"
                       ? 1
                       : strtol(&name[name.rfind('_') + 1], nullptr, 10);
    if (size == 0)
        return std::nullopt;
    bool is_load = name.rfind("__atomic_load", 0) == 0;
    return pointer_access(gimple_call_arg(call, 0), size,
                          EAR_SITE_ATOMIC | (is_load ? 0 : EAR_SITE_STORE));
}

static std::vector<Access> listed(const std::optional<Access> &access)
{
    return access ? std::vector<Access>{*access} : std::vector<Access>{};
}

std::vector<Access> builtin_accesses(gcall *call)
{
    if (gimple_call_internal_p(call))
        return listed(internal_access(call));
    if (gimple_call_builtin_p(call, BUILT_IN_MD))
        return listed(target_builtin_access(call));
    if (!gimple_call_builtin_p(call, BUILT_IN_NORMAL))
        return {};

    auto argument = [&](unsigned index) { return gimple_call_arg(call, index); };
    switch (DECL_FUNCTION_CODE(gimple_call_fndecl(call))) {
    case BUILT_IN_MEMCPY:
    case BUILT_IN_MEMCPY_CHK:
    case BUILT_IN_MEMMOVE:
    case BUILT_IN_MEMMOVE_CHK:
    case BUILT_IN_MEMPCPY:
    case BUILT_IN_MEMPCPY_CHK:
        return {bulk_access(argument(1), argument(2), 0),
                bulk_access(argument(0), argument(2), EAR_SITE_STORE)};
    case BUILT_IN_MEMSET:
    case BUILT_IN_MEMSET_CHK:
        return {bulk_access(argument(0), argument(2), EAR_SITE_STORE)};
    default:
        return listed(atomic_access(call));
    }
}

std::vector<Access> find_accesses(gimple *statement)
{
    std::vector<Access> accesses;
    if (gcall *call = dyn_cast<gcall *>(statement)) {
        accesses = builtin_accesses(call);
        for (unsigned index = 0; index < gimple_call_num_args(call); index++)
            add_reference(accesses, gimple_call_arg(call, index), 0);
        /* The callee writes a return slot itself; other results are stored only if it returns. */
        if (!gimple_call_return_slot_opt_p(call))
            add_reference(accesses, gimple_call_lhs(call), EAR_SITE_STORE | EAR_SITE_NO_PROBE);
    } else if (gimple_assign_single_p(statement) && !gimple_clobber_p(statement)) {
        add_reference(accesses, gimple_assign_rhs1(statement), 0);
        add_reference(accesses, gimple_assign_lhs(statement), EAR_SITE_STORE);
    }
    if (!accesses.empty() && is_excluded(statement))
        return {};
    if (!accesses.empty() && cfun->can_throw_non_call_exceptions)
        for (Access &access : accesses)
            access.site.flags |= EAR_SITE_NO_PROBE;
    return accesses;
}

} // namespace ear
