/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/expression.h"

#include "plugin/fortran.h"

#include "langhooks.h"
#include "tree-pretty-print.h"

namespace ear
{

constexpr int max_depth = 12;
constexpr char unknown[] = "...";

std::string source_name(tree declaration)
{
    if (TREE_CODE(declaration) == IDENTIFIER_NODE) {
        std::string text = IDENTIFIER_POINTER(declaration);
        return text.substr(0, text.find('.', 1));
    }
    if (is_equivalence(declaration))
        return source_name(TYPE_FIELDS(TREE_TYPE(declaration)));
    tree name = DECL_NAME(DECL_ORIGIN(declaration));
    if (!name)
        return "";
    tree owner = DECL_CONTEXT(declaration);
    if (TREE_CODE(declaration) == FUNCTION_DECL && owner && TYPE_P(owner) && TYPE_IDENTIFIER(owner))
        for (auto [prefix, sign] : {std::pair{"__ct", ""}, {"__dt", "~"}})
            if (startswith(IDENTIFIER_POINTER(name), prefix))
                return sign + std::string(IDENTIFIER_POINTER(TYPE_IDENTIFIER(owner)));
    return source_name(name);
}

bool is_temporary(tree value)
{
    if (TREE_CODE(value) == SSA_NAME)
        return !SSA_NAME_VAR(value) || is_temporary(SSA_NAME_VAR(value));
    return VAR_P(value) && DECL_ARTIFICIAL(value) && DECL_IGNORED_P(value) && !is_global_var(value);
}

static int64_t signed_value(tree constant)
{
    return static_cast<int64_t>(TREE_INT_CST_LOW(constant));
}

static bool is_conversion(gimple *statement)
{
    return statement && is_gimple_assign(statement) &&
           (gimple_assign_cast_p(statement) || gimple_assign_single_p(statement));
}

void Expressions::note_definition(gimple *statement)
{
    tree target = gimple_get_lhs(statement);
    if (target && VAR_P(target) && is_temporary(target) && !gimple_clobber_p(statement))
        replaced[statement] = std::exchange(definitions[target], statement);
}

gimple *Expressions::definition(tree value) const
{
    if (!is_temporary(value))
        return nullptr;
    if (TREE_CODE(value) == SSA_NAME)
        return SSA_NAME_DEF_STMT(value);
    auto found = definitions.find(value);
    return found == definitions.end() ? nullptr : found->second;
}

tree Expressions::origin(tree value) const
{
    for (int depth = 0; depth < max_depth && is_conversion(definition(value)); depth++)
        value = gimple_assign_rhs1(definition(value));
    return value;
}

gassign *Expressions::operation(tree value, tree_code code) const
{
    gassign *assignment = safe_dyn_cast<gassign *>(definition(origin(value)));
    return assignment && gimple_assign_rhs_code(assignment) == code ? assignment : nullptr;
}

static std::string bracketed(const std::string &text)
{
    int nesting = 0;
    for (char letter : text) {
        nesting += (letter == '[' || letter == '(') - (letter == ']' || letter == ')');
        if (nesting == 0 && (letter == ' ' || letter == '*' || letter == '&'))
            return "(" + text + ")";
    }
    return text;
}

std::string Expressions::operand_text(tree value, int depth) const
{
    return bracketed(text(value, depth));
}

static std::string plus(const std::string &text, int64_t addend)
{
    if (addend == 0)
        return text;
    return text + (addend < 0 ? " - " : " + ") + std::to_string(absu_hwi(addend));
}

static std::string member_of(const std::string &owner, const std::string &member)
{
    return owner[0] == '*' ? owner.substr(1) + "->" + member : owner + "." + member;
}

/* Where the OpenMP library puts the range of a thread's next chunk. */
static bool is_chunk_bound(tree variable)
{
    return source_name(variable) == ".istart0" || source_name(variable) == ".iend0";
}

std::string Expressions::call_text(gcall *call, int depth) const
{
    tree callee = gimple_call_fndecl(call);
    std::string name = callee ? source_name(callee) : unknown;
    bool is_subscript = name == "operator[]" || name == "operator()";
    bool is_accessor = callee && TREE_CODE(TREE_TYPE(callee)) == METHOD_TYPE &&
                       TREE_CODE(gimple_call_return_type(call)) == REFERENCE_TYPE &&
                       !startswith(name.c_str(), "operator");
    if ((!is_subscript && !is_accessor) || gimple_call_num_args(call) == 0)
        return name + "()";

    std::string indices;
    for (unsigned index = 1; index < gimple_call_num_args(call); index++)
        indices += (index > 1 ? ", " : "") + text(gimple_call_arg(call, index), depth);
    tree self = gimple_call_arg(call, 0);
    std::string owner =
        POINTER_TYPE_P(TREE_TYPE(self)) ? pointee_text(self, 0, 0, depth) : text(self, depth);
    std::string element = is_subscript
                              ? bracketed(owner) + name[name.size() - 2] + indices + name.back()
                              : member_of(owner, name) + "(" + indices + ")";
    return POINTER_TYPE_P(gimple_call_return_type(call)) ? "&" + element : element;
}

/* Fortran finds a minimum in steps, each of which replaces the one before. */
std::string Expressions::earlier_text(tree operand, gimple *statement, int depth) const
{
    if (operand != gimple_assign_lhs(statement))
        return text(operand, depth);
    gimple *earlier = replaced.count(statement) ? replaced.at(statement) : nullptr;
    if (is_conversion(earlier))
        return text(gimple_assign_rhs1(earlier), depth);
    return earlier && depth < max_depth ? definition_text(earlier, depth + 1) : unknown;
}

std::string Expressions::definition_text(gimple *statement, int depth) const
{
    if (gcall *call = dyn_cast<gcall *>(statement))
        return call_text(call, depth);
    if (!is_gimple_assign(statement))
        return unknown;

    tree_code code = gimple_assign_rhs_code(statement);
    tree left = gimple_assign_rhs1(statement);
    if (code == NEGATE_EXPR || code == BIT_NOT_EXPR)
        return op_symbol_code(code) + operand_text(left, depth);
    if (get_gimple_rhs_class(code) != GIMPLE_BINARY_RHS)
        return unknown;

    tree right = gimple_assign_rhs2(statement);
    if (code == MIN_EXPR || code == MAX_EXPR)
        return (code == MIN_EXPR ? "min(" : "max(") + earlier_text(left, statement, depth) + ", " +
               earlier_text(right, statement, depth) + ")";
    if (code == POINTER_PLUS_EXPR)
        return "&" + operand_text(left, depth) + "[" +
               index_text(right, int_size_in_bytes(TREE_TYPE(TREE_TYPE(left))), depth) + "]";
    if (code == PLUS_EXPR && TREE_CODE(right) == INTEGER_CST)
        return plus(text(left, depth),
                    sext_hwi(signed_value(right), TYPE_PRECISION(TREE_TYPE(right))));
    if (code == PLUS_EXPR)
        return text(left, depth) + " + " + text(right, depth);
    return operand_text(left, depth) + " " + op_symbol_code(code) + " " +
           operand_text(right, depth);
}

/* Undoes the scaling of an index to bytes. */
std::string Expressions::index_text(tree offset, int64_t element_size, int depth) const
{
    offset = origin(offset);
    if (element_size == 1 || depth > max_depth)
        return text(offset, depth);
    if (TREE_CODE(offset) == INTEGER_CST && element_size > 0)
        return std::to_string(signed_value(offset) / element_size);

    if (gassign *product = operation(offset, MULT_EXPR)) {
        tree factor = gimple_assign_rhs2(product);
        /* The size of a variable-length row is a product too. */
        if (element_size <= 0 && operation(gimple_assign_rhs1(product), MULT_EXPR))
            return index_text(gimple_assign_rhs1(product), element_size, depth + 1);
        std::string index = text(gimple_assign_rhs1(product), depth + 1);
        if (TREE_CODE(factor) != INTEGER_CST || element_size <= 0 ||
            signed_value(factor) == element_size)
            return index;
        return bracketed(index) + " * " + std::to_string(signed_value(factor) / element_size);
    }
    if (gassign *sum = operation(offset, PLUS_EXPR)) {
        tree addend = gimple_assign_rhs2(sum);
        std::string index = index_text(gimple_assign_rhs1(sum), element_size, depth + 1);
        if (TREE_CODE(addend) == INTEGER_CST && element_size > 0)
            return plus(index, signed_value(addend) / element_size);
        return index + " + " + index_text(addend, element_size, depth + 1);
    }
    return unknown;
}

std::string Expressions::pointee_text(tree pointer, int64_t offset, int64_t size, int depth) const
{
    if (lang_GNU_Fortran()) {
        gassign *sum = operation(pointer, POINTER_PLUS_EXPR);
        if (sum)
            return fortran_element_text(*this, sum);
        std::string address = text(pointer, depth);
        return address.substr(address[0] == '&');
    }
    if (gassign *sum = operation(pointer, POINTER_PLUS_EXPR))
        return operand_text(gimple_assign_rhs1(sum), depth) + "[" +
               plus(index_text(gimple_assign_rhs2(sum), size, depth),
                    size > 0 ? offset / size : 0) +
               "]";
    std::string address = text(pointer, depth);
    if (address[0] == '&')
        return address.substr(1);
    if (offset != 0 && size > 0)
        return bracketed(address) + "[" + std::to_string(offset / size) + "]";
    return TREE_CODE(TREE_TYPE(origin(pointer))) == REFERENCE_TYPE ? address
                                                                   : "*" + bracketed(address);
}

std::string Expressions::pointee_text(tree pointer) const
{
    return pointee_text(pointer, 0, int_size_in_bytes(TREE_TYPE(TREE_TYPE(pointer))), 0);
}

std::string Expressions::member_text(tree reference, int depth) const
{
    std::string owner = text(TREE_OPERAND(reference, 0), depth);
    std::string member = source_name(TREE_OPERAND(reference, 1));
    if (member.empty() || (lang_GNU_Fortran() && member[0] == '_'))
        return owner;
    /* What a lambda has captured. */
    if (owner == "*__closure")
        return member.rfind("__", 0) == 0 ? member.substr(2) : member;
    if (is_common_block(TREE_OPERAND(reference, 0)) || is_equivalence(TREE_OPERAND(reference, 0)))
        return member;
    if (owner.rfind("*.omp_data", 0) == 0 || owner.rfind(".omp_data", 0) == 0)
        return member;
    if (lang_GNU_Fortran())
        return owner + "%" + member;
    return member_of(owner, member);
}

std::string Expressions::text(tree value, int depth) const
{
    if (++depth > max_depth)
        return unknown;
    value = origin(value);
    if (gimple *statement = definition(value))
        return definition_text(statement, depth);

    switch (TREE_CODE(value)) {
    case SSA_NAME:
        return SSA_NAME_VAR(value) ? text(SSA_NAME_VAR(value), depth) : unknown;
    case VAR_DECL:
    case PARM_DECL:
        if (is_chunk_bound(value))
            return "loop bounds";
        return DECL_NAME(value) ? source_name(value) : unknown;
    case INTEGER_CST:
        return std::to_string(signed_value(value));
    case ADDR_EXPR: {
        tree object = TREE_OPERAND(value, 0);
        return (TREE_CODE(TREE_TYPE(object)) == ARRAY_TYPE ? "" : "&") + text(object, depth);
    }
    case MEM_REF:
        return pointee_text(TREE_OPERAND(value, 0), signed_value(TREE_OPERAND(value, 1)),
                            int_size_in_bytes(TREE_TYPE(value)), depth);
    case TARGET_MEM_REF:
        return operand_text(TMR_BASE(value), depth) + "[" + unknown + "]";
    case ARRAY_REF: {
        std::string array = text(TREE_OPERAND(value, 0), depth);
        if (lang_GNU_Fortran())
            return array + fortran_subscripts(*this, value);
        return (array[0] == '*' ? array.substr(1) : array) + "[" +
               text(TREE_OPERAND(value, 1), depth) + "]";
    }
    case COMPONENT_REF:
        /* The bounds of a Fortran array are shown as the array. */
        for (tree part = value; handled_component_p(part); part = TREE_OPERAND(part, 0))
            if (is_descriptor(TREE_TYPE(TREE_OPERAND(part, 0))))
                return text(TREE_OPERAND(part, 0), depth);
        return member_text(value, depth);
    default:
        return handled_component_p(value) ? text(TREE_OPERAND(value, 0), depth) : unknown;
    }
}

static std::string field_name(tree reference)
{
    for (; handled_component_p(reference); reference = TREE_OPERAND(reference, 0)) {
        if (TREE_CODE(reference) != COMPONENT_REF)
            continue;
        tree owner = TREE_TYPE(TREE_OPERAND(reference, 0));
        if (is_descriptor(owner) || is_common_block(TREE_OPERAND(reference, 0)))
            return "";
        tree owner_name = TYPE_IDENTIFIER(TYPE_MAIN_VARIANT(owner));
        owner_name = owner_name ? owner_name : TYPE_IDENTIFIER(owner);
        std::string member = source_name(TREE_OPERAND(reference, 1));
        if (!owner_name)
            return member;
        return IDENTIFIER_POINTER(owner_name)[0] == '.'
                   ? ""
                   : IDENTIFIER_POINTER(owner_name) + ("." + member);
    }
    return "";
}

AccessName Expressions::name_access(tree reference) const
{
    tree base = reference;
    while (handled_component_p(base) && !is_common_block(TREE_OPERAND(base, 0)))
        base = TREE_OPERAND(base, 0);
    tree element = strip_array_types(TREE_TYPE(base));
    int64_t size = int_size_in_bytes(VECTOR_TYPE_P(element) ? TREE_TYPE(element) : element);
    auto known = [](int64_t bytes) {
        return bytes > 0 && bytes <= INT_MAX ? static_cast<unsigned>(bytes) : 0;
    };
    bool is_plain_field =
        TREE_CODE(reference) == COMPONENT_REF && !DECL_BIT_FIELD_TYPE(TREE_OPERAND(reference, 1));
    return {text(reference), field_name(reference), known(size),
            is_plain_field ? known(int_size_in_bytes(TREE_TYPE(reference))) : 0};
}

} // namespace ear
