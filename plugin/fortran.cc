/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/fortran.h"

#include "langhooks.h"

namespace ear
{

namespace
{

constexpr int max_rank = 15;
constexpr char unknown[] = "(...)";

/* How `struct lang_type` of gcc/fortran/trans.h starts. GCC does not install that header. */
struct Shape {
    int rank, corank, kind;
    tree lower[max_rank], upper[max_rank], strides[max_rank];
    tree size, offset;
};

const Shape *shape_of(tree type)
{
    bool is_array = TREE_CODE(type) == ARRAY_TYPE && TYPE_LANG_FLAG_2(type);
    return is_array || is_descriptor(type)
               ? reinterpret_cast<const Shape *>(TYPE_LANG_SPECIFIC(type))
               : nullptr;
}

std::optional<int64_t> constant(tree value)
{
    return value && tree_fits_shwi_p(value) ? std::optional(tree_to_shwi(value)) : std::nullopt;
}

bool is_member(tree reference, const char *name)
{
    return TREE_CODE(reference) == COMPONENT_REF && source_name(TREE_OPERAND(reference, 1)) == name;
}

/* Takes a linear index apart: it is an offset, and each subscript times its stride. */
class Subscripts
{
  public:
    Subscripts(const Expressions &expressions, const Shape &shape, bool has_descriptor)
        : expressions(expressions), shape(shape), has_descriptor(has_descriptor),
          texts(static_cast<size_t>(shape.rank))
    {
    }

    std::string text(tree index)
    {
        add_term(index, 0);
        if (!is_understood || !share_out_constant())
            return unknown;
        std::string list;
        for (const std::string &subscript : texts)
            list += (list.empty() ? "(" : ", ") + subscript;
        return list + ")";
    }

  private:
    /* Past copies, but not past the widening of a subscript or the variables of the shape. */
    tree resolve(tree value) const
    {
        for (int depth = 0; depth < max_rank && value != shape.offset && !dimension_of(value);
             depth++) {
            gimple *definition = expressions.definition(value);
            if (!definition || !gimple_assign_single_p(definition) || is_loop_counter(value))
                break;
            value = gimple_assign_rhs1(definition);
        }
        return value;
    }

    /* Of an operation on whole arrays. */
    static bool is_loop_counter(tree value)
    {
        return VAR_P(value) && DECL_ARTIFICIAL(value) && source_name(value) == "S";
    }

    std::optional<size_t> dimension_of(tree stride) const
    {
        if (is_member(stride, "stride") && TREE_CODE(TREE_OPERAND(stride, 0)) == ARRAY_REF)
            if (auto number = constant(TREE_OPERAND(TREE_OPERAND(stride, 0), 1));
                number && *number < shape.rank)
                return *number;
        for (size_t dimension = 0; dimension < texts.size() && DECL_P(stride); dimension++)
            if (shape.strides[dimension] == stride)
                return dimension;
        return std::nullopt;
    }

    std::optional<int64_t> fixed_stride(size_t dimension) const
    {
        if (has_descriptor)
            return dimension == 0 ? std::optional<int64_t>(1) : std::nullopt;
        return constant(shape.strides[dimension]);
    }

    void set(std::optional<size_t> dimension, const std::string &subscript)
    {
        if (!dimension)
            is_understood = false;
        else if (texts[*dimension] != ":")
            texts[*dimension] += (texts[*dimension].empty() ? "" : " + ") + subscript;
        if (dimension && subscript == ":")
            texts[*dimension] = subscript;
    }

    void set_by_stride(int64_t stride, tree subscript)
    {
        std::optional<size_t> found;
        for (size_t dimension = texts.size(); dimension-- > 0 && !found;)
            if (fixed_stride(dimension) == stride)
                found = dimension;
        set(found, text_of(subscript));
    }

    std::string text_of(tree subscript) const
    {
        subscript = resolve(subscript);
        gassign *sum = safe_dyn_cast<gassign *>(expressions.definition(subscript));
        bool is_section =
            is_loop_counter(subscript) || (sum && gimple_assign_rhs_code(sum) == PLUS_EXPR &&
                                           (is_loop_counter(gimple_assign_rhs1(sum)) ||
                                            is_loop_counter(gimple_assign_rhs2(sum))));
        return is_section ? ":" : expressions.text(subscript);
    }

    void add_product(tree left, tree right)
    {
        if (auto dimension = dimension_of(resolve(right)))
            set(dimension, text_of(left));
        else if ((dimension = dimension_of(resolve(left))))
            set(dimension, text_of(right));
        else if (auto stride = constant(right))
            set_by_stride(*stride, left);
        else
            is_understood = false;
    }

    void add_term(tree term, int depth)
    {
        term = resolve(term);
        gassign *step = safe_dyn_cast<gassign *>(expressions.definition(term));
        tree_code code = step && !is_loop_counter(term) && depth < 2 * max_rank
                             ? gimple_assign_rhs_code(step)
                             : ERROR_MARK;
        if (auto number = constant(term)) {
            rest += *number;
        } else if (term == shape.offset || is_member(term, "offset")) {
            has_offset = true;
        } else if (auto dimension = dimension_of(term)) {
            set(dimension, "1");
        } else if (code == PLUS_EXPR) {
            add_term(gimple_assign_rhs1(step), depth + 1);
            add_term(gimple_assign_rhs2(step), depth + 1);
        } else if (code == MULT_EXPR) {
            add_product(gimple_assign_rhs1(step), gimple_assign_rhs2(step));
        } else {
            set_by_stride(1, term);
        }
    }

    /* The subscripts that are still missing were constants, and the compiler has added them up. */
    bool share_out_constant()
    {
        if (std::count(texts.begin(), texts.end(), ":") == shape.rank)
            return true;
        if (!has_offset && (has_descriptor || !constant(shape.offset)))
            return false;
        rest -= has_offset ? 0 : *constant(shape.offset);
        auto lower = [&](size_t dimension) {
            return has_descriptor ? 0 : constant(shape.lower[dimension]).value_or(0);
        };
        for (size_t dimension = 0; dimension < texts.size(); dimension++)
            if (texts[dimension].empty())
                rest -= lower(dimension) * fixed_stride(dimension).value_or(0);
        for (size_t dimension = texts.size(); dimension-- > 0;) {
            if (!texts[dimension].empty())
                continue;
            int64_t stride = fixed_stride(dimension).value_or(0),
                    steps = stride > 0 ? rest / stride : 0;
            texts[dimension] = std::to_string(stride > 0 ? lower(dimension) + steps : 0);
            rest -= steps * stride;
        }
        /* What is added to an integer(8) has no conversion to keep it apart. */
        if (rest != 0 && texts.size() == 1)
            texts[0] += (rest < 0 ? " - " : " + ") + std::to_string(absu_hwi(rest));
        return rest == 0 || texts.size() == 1;
    }

    const Expressions &expressions;
    const Shape &shape;
    bool has_descriptor, has_offset = false, is_understood = true;
    std::vector<std::string> texts;
    int64_t rest = 0;
};

/* `pointer` is to the first element. */
std::string subscripts_behind(const Expressions &expressions, tree pointer, tree array_type,
                              tree index)
{
    const Shape *own = shape_of(array_type);
    tree data = pointer && !own ? expressions.origin(pointer) : NULL_TREE;
    bool has_descriptor = data && is_member(data, "data");
    const Shape *shape = has_descriptor ? shape_of(TREE_TYPE(TREE_OPERAND(data, 0))) : own;
    if (!shape || shape->rank < 1 || shape->rank > max_rank)
        return unknown;
    return Subscripts(expressions, *shape, has_descriptor).text(index);
}

} // namespace

bool is_descriptor(tree type)
{
    return lang_GNU_Fortran() && TREE_CODE(type) == RECORD_TYPE && TYPE_LANG_FLAG_1(type);
}

bool is_common_block(tree variable)
{
    return lang_GNU_Fortran() && VAR_P(variable) && DECL_LANG_FLAG_3(variable) &&
           TREE_CODE(TREE_TYPE(variable)) == RECORD_TYPE;
}

bool is_equivalence(tree variable)
{
    return lang_GNU_Fortran() && VAR_P(variable) && DECL_NAME(variable) &&
           TREE_CODE(TREE_TYPE(variable)) == UNION_TYPE && TYPE_FIELDS(TREE_TYPE(variable)) &&
           strstr(IDENTIFIER_POINTER(DECL_NAME(variable)), "equiv.");
}

tree class_data(tree type)
{
    tree first =
        lang_GNU_Fortran() && TREE_CODE(type) == RECORD_TYPE ? TYPE_FIELDS(type) : NULL_TREE;
    return first && source_name(first) == "_data" && POINTER_TYPE_P(TREE_TYPE(first)) ? first
                                                                                      : NULL_TREE;
}

location_t new_location(const char *file, unsigned line, unsigned column, unsigned room)
{
    linemap_add(line_table, LC_RENAME, 0, file, line);
    linemap_line_start(line_table, line, column + room + 1);
    linemap_position_for_column(line_table, column + room);
    return linemap_position_for_column(line_table, column);
}

std::string fortran_subscripts(const Expressions &expressions, tree reference)
{
    tree array = TREE_OPERAND(reference, 0);
    return subscripts_behind(expressions,
                             TREE_CODE(array) == MEM_REF ? TREE_OPERAND(array, 0) : NULL_TREE,
                             TREE_TYPE(array), TREE_OPERAND(reference, 1));
}

std::string fortran_element_text(const Expressions &expressions, gassign *sum)
{
    tree pointer = gimple_assign_rhs1(sum);
    gassign *bytes = safe_dyn_cast<gassign *>(
        expressions.definition(expressions.origin(gimple_assign_rhs2(sum))));
    std::string array = expressions.text(pointer);
    if (!bytes || gimple_assign_rhs_code(bytes) != MULT_EXPR)
        return array + unknown;
    tree index = gimple_assign_rhs1(bytes);
    if (is_member(expressions.origin(index), "span"))
        index = gimple_assign_rhs2(bytes);
    return array + subscripts_behind(expressions, pointer, TREE_TYPE(TREE_TYPE(pointer)), index);
}

} // namespace ear
