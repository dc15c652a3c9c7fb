/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/line_ranges.h"

#include "langhooks.h"

namespace ear
{

namespace
{

/* Statements are numbered in order, each before those inside it. */
struct Span {
    size_t first = SIZE_MAX, end = 0;

    bool is_empty() const { return end <= first; }
    bool holds(size_t position) const { return position >= first && position < end; }
    bool holds(Span other) const { return other.first >= first && other.end <= end; }
    void add(Span other) { *this = {std::min(first, other.first), std::max(end, other.end)}; }
};

std::vector<gimple_seq *> bodies_of(gimple *statement)
{
    if (gbind *scope = dyn_cast<gbind *>(statement))
        return {gimple_bind_body_ptr(scope)};
    if (gcatch *handler = dyn_cast<gcatch *>(statement))
        return {gimple_catch_handler_ptr(handler)};
    if (is_a<gtry *>(statement))
        return {gimple_try_eval_ptr(statement), gimple_try_cleanup_ptr(statement)};
    if (is_gimple_omp(statement) && gimple_has_substatements(statement))
        return {gimple_omp_body_ptr(statement)};
    return {};
}

/* Whether OpenMP lets a call stand directly in this construct, at no cost to its vectors. */
bool takes_calls(gimple *construct)
{
    switch (gimple_code(construct)) {
    case GIMPLE_OMP_PARALLEL:
        return !gimple_omp_parallel_combined_p(construct);
    case GIMPLE_OMP_FOR:
        return !gimple_omp_for_combined_p(construct) &&
               gimple_omp_for_kind(construct) != GF_OMP_FOR_KIND_SIMD;
    case GIMPLE_OMP_TASK:
        return !gimple_omp_task_taskloop_p(construct);
    case GIMPLE_OMP_SECTIONS:
    case GIMPLE_OMP_TEAMS:
        return false;
    default:
        return true;
    }
}

/* These are marked whole or not at all. */
bool is_closed(gimple *statement)
{
    return gimple_code(statement) == GIMPLE_OMP_TARGET ||
           gimple_code(statement) == GIMPLE_OMP_SCAN ||
           (gimple_code(statement) == GIMPLE_OMP_FOR &&
            gimple_omp_for_kind(statement) == GF_OMP_FOR_KIND_SIMD);
}

class LineMarker
{
  public:
    LineMarker(function *fn, unsigned from, unsigned to, const Region &region)
        : fn(fn), from(from), to(to), begin(new_begin_marker(region))
    {
    }

    bool run()
    {
        gimple_seq &body = *bodies_of(gimple_seq_first_stmt(fn->gimple_body))[0];
        number(body, true);
        if (from == 0 && body)
            wanted = {0, count};
        return !wanted.is_empty() && mark(body, true);
    }

  private:
    /* Fortran gives a loop construct the line of its body, and its step that of the directive. */
    unsigned line_of(gimple *statement) const
    {
        location_t location = gimple_location(statement);
        bool is_fortran_loop = lang_GNU_Fortran() && is_a<gomp_for *>(statement);
        if (is_fortran_loop)
            location = EXPR_LOCATION(gimple_omp_for_incr(statement, 0));
        expanded_location place = expand_location(location);
        return place.file && strcmp(place.file, DECL_SOURCE_FILE(fn->decl)) == 0
                   ? static_cast<unsigned>(place.line) + is_fortran_loop
                   : 0;
    }

    bool is_wanted(gimple *statement) const
    {
        bool is_placed = is_gimple_assign(statement)
                             ? !gimple_clobber_p(statement)
                             : is_gimple_call(statement) || is_a<gcond *>(statement) ||
                                   is_a<gswitch *>(statement) || is_a<greturn *>(statement) ||
                                   is_gimple_omp(statement);
        unsigned line = is_placed ? line_of(statement) : 0;
        return line > 0 && line >= from && line <= to;
    }

    void note_links(gimple *statement, size_t position)
    {
        for (unsigned index = 0; index < gimple_num_ops(statement); index++) {
            auto note = [](tree *operand, int *, void *found) {
                if (TREE_CODE(*operand) == SSA_NAME || TREE_CODE(*operand) == LABEL_DECL)
                    static_cast<std::vector<tree> *>(found)->push_back(*operand);
                return NULL_TREE;
            };
            std::vector<tree> found;
            walk_tree(gimple_op_ptr(statement, index), note, &found, nullptr);
            for (tree item : found)
                if (is_a<glabel *>(statement) || item == gimple_get_lhs(statement))
                    definitions[item] = position;
                else
                    uses.emplace(item, position);
        }
    }

    /* A cleanup can have the line of its variable. */
    void number(gimple_seq body, bool has_own_lines)
    {
        for (auto at = gsi_start(body); !gsi_end_p(at); gsi_next(&at)) {
            gimple *statement = gsi_stmt(at);
            size_t position = count++;
            if (has_own_lines && is_wanted(statement))
                wanted.add({position, count});
            note_links(statement, position);
            std::vector<gimple_seq *> bodies = bodies_of(statement);
            for (size_t index = 0; index < bodies.size(); index++)
                number(*bodies[index],
                       has_own_lines && (index == 0 || is_handler_list(*bodies[index])));
            spans[statement] = {position, count};
        }
    }

    static bool is_handler_list(gimple_seq body)
    {
        return body && is_a<gcatch *>(gimple_seq_first_stmt(body));
    }

    Span span_of(gimple_seq body)
    {
        return body ? Span{spans[gimple_seq_first_stmt(body)].first,
                           spans[gimple_seq_last_stmt(body)].end}
                    : Span{};
    }

    /* Takes in whole statements, each jump to one of them, and each use of their temporaries. */
    Span closure(gimple_seq body, Span span)
    {
        for (Span before; !before.holds(span);) {
            before = span;
            for (auto at = gsi_start(body); !gsi_end_p(at); gsi_next(&at))
                if (Span other = spans[gsi_stmt(at)];
                    other.holds(span.first) || other.holds(span.end - 1))
                    span.add(other);
            Span whole = span;
            for (auto [item, position] : uses)
                if (auto definition = definitions.find(item);
                    definition != definitions.end() && whole.holds(definition->second))
                    span.add({position, position + 1});
        }
        return span;
    }

    /* The rest of a block lies inside the statement that cleans up after a variable. */
    void insert_end(gimple_seq &body, Span span, location_t location)
    {
        gimple_stmt_iterator at = gsi_start(body);
        while (!spans[gsi_stmt(at)].holds(span.end - 1))
            gsi_next(&at);
        gimple *last = gsi_stmt(at);
        if (is_a<gtry *>(last) && gimple_try_kind(last) == GIMPLE_TRY_FINALLY &&
            span_of(gimple_try_eval(last)).holds(wanted.end - 1) &&
            !spans[last].holds(wanted.first))
            return insert_end(*gimple_try_eval_ptr(last), wanted, location);
        gsi_insert_after(&at, build_marker({false, begin.pair, {}}, location), GSI_SAME_STMT);
    }

    /* False if the markers must go round the statement that holds this body. */
    bool mark(gimple_seq &body, bool may_mark_here)
    {
        gimple_stmt_iterator at = gsi_start(body);
        while (!spans[gsi_stmt(at)].holds(wanted.first))
            gsi_next(&at);
        gimple *first = gsi_stmt(at);
        for (gimple_seq *inner : bodies_of(first))
            if (!is_closed(first) && span_of(*inner).holds(wanted) &&
                mark(*inner, is_gimple_omp(first) ? takes_calls(first) : may_mark_here))
                return true;

        Span span = closure(body, wanted);
        if (!may_mark_here || is_handler_list(body) || !span_of(body).holds(span))
            return false;
        /* A loop that starts with its label would leave the region on each turn. */
        for (at = gsi_last(body); !gsi_end_p(at); gsi_prev(&at))
            if (Span wider{span.first - 1, span.end};
                spans[gsi_stmt(at)].end == span.first &&
                (is_a<glabel *>(gsi_stmt(at)) || is_gimple_debug(gsi_stmt(at))) &&
                wider.holds(closure(body, wider)))
                span = wider;
        for (at = gsi_start(body); spans[gsi_stmt(at)].first != span.first;)
            gsi_next(&at);
        location_t location = DECL_SOURCE_LOCATION(fn->decl);
        insert_end(body, span, location);
        gsi_insert_before(&at, build_marker(begin, location), GSI_SAME_STMT);
        return true;
    }

    function *fn;
    unsigned from, to;
    Marker begin;
    size_t count = 0;
    Span wanted;
    std::unordered_map<gimple *, Span> spans;
    std::unordered_map<tree, size_t> definitions; /* of labels and temporaries */
    std::multimap<tree, size_t> uses;
};

} // namespace

bool mark_lines(function *fn, unsigned from, unsigned to, const Region &region)
{
    return LineMarker(fn, from, to, region).run();
}

} // namespace ear
