/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/pragma.h"

#include "plugin/frames.h"

#include "c-family/c-pragma.h"
#include "langhooks.h"
#include "tree-iterator.h"

/* Only the C and C++ compilers have these, and the plugin loads into the others too. */
// NOLINTBEGIN(readability-redundant-declaration)
[[gnu::weak]] void c_register_pragma(const char *, const char *, pragma_handler_1arg);
[[gnu::weak]] cpp_ttype pragma_lex(tree *, location_t *);
[[gnu::weak]] tree add_stmt(tree);
[[gnu::weak]] stmt_tree current_stmt_tree();
// NOLINTEND(readability-redundant-declaration)

namespace ear
{

namespace
{

constexpr int max_latency = 4096;

struct OpenRegion {
    tree function, list;
    location_t location;
    unsigned pair;
};

std::vector<OpenRegion> open_regions;
unsigned pair_count;

std::string marker_text(const Marker &marker)
{
    const Region &region = marker.region;
    return "#eartrace " + std::to_string(marker.is_begin) + " " + std::to_string(marker.pair) +
           " " + std::to_string(region.place.line) + " " + std::to_string(region.min_latency) +
           " " + std::to_string(region.period) + " " + region.event + "/" + region.place.name;
}

std::optional<Marker> parse_marker(const char *text)
{
    Marker marker{};
    int is_begin, length;
    // NOLINTNEXTLINE(cert-err34-c): marker_text wrote the numbers
    if (sscanf(text, "#eartrace %d %u %u %d %d %n", &is_begin, &marker.pair,
               &marker.region.place.line, &marker.region.min_latency, &marker.region.period,
               &length) != 5)
        return std::nullopt;
    std::string rest = text + length;
    marker.is_begin = is_begin;
    marker.region.event = rest.substr(0, rest.find('/'));
    marker.region.place.name = rest.substr(rest.find('/') + 1);
    return marker;
}

/* A constexpr function may hold no asm. So until it is gimplified, a marker is a prediction, which
   the front ends ignore, with the text on its type. Templates and precompiled headers keep that. */
constexpr char marker_attribute[] = "eartrace marker";

void add_marker(const Marker &marker, location_t location)
{
    std::string text = marker_text(marker);
    tree string = build_string(static_cast<unsigned>(text.size() + 1), text.c_str());
    TREE_TYPE(string) = build_array_type_nelts(char_type_node, text.size() + 1);
    tree statement = build_predict_expr(PRED_UNCONDITIONAL, TAKEN);
    TREE_TYPE(statement) = build_variant_type_copy(void_type_node);
    TYPE_ATTRIBUTES(TREE_TYPE(statement)) =
        build_tree_list(get_identifier(marker_attribute), string);
    TREE_SIDE_EFFECTS(statement) = 1;
    SET_EXPR_LOCATION(statement, location);
    add_stmt(statement);
}

/* Null unless the statement is a marker. */
tree text_of_marker(tree statement)
{
    tree attribute = TREE_CODE(statement) == PREDICT_EXPR
                         ? lookup_attribute(marker_attribute, TYPE_ATTRIBUTES(TREE_TYPE(statement)))
                         : NULL_TREE;
    return attribute ? TREE_VALUE(attribute) : NULL_TREE;
}

decltype(lang_hooks.gimplify_expr) gimplify_for_language;

int gimplify_marker(tree *expression, gimple_seq *before, gimple_seq *after)
{
    tree text = text_of_marker(*expression);
    if (!text)
        return gimplify_for_language(expression, before, after);
    gimple_seq_add_stmt_without_update(
        before, build_marker(*parse_marker(TREE_STRING_POINTER(text)), EXPR_LOCATION(*expression)));
    *expression = NULL_TREE;
    return GS_ALL_DONE;
}

/* The rest of a pragma's line. */
class Tokens
{
  public:
    Tokens() { advance(); }
    /* From a text instead. */
    explicit Tokens(const char *text) : text(text) { advance(); }

    bool at_end() const { return type == CPP_EOF; }

    /* Takes the next token if it is of this type. Returns its value, or null. */
    tree take(cpp_ttype wanted)
    {
        if (type != wanted)
            return NULL_TREE;
        tree taken = value ? value : void_node;
        advance();
        return taken;
    }

    /* Takes `( token )`. */
    tree take_argument(cpp_ttype wanted)
    {
        tree argument = take(CPP_OPEN_PAREN) ? take(wanted) : NULL_TREE;
        return argument && take(CPP_CLOSE_PAREN) ? argument : NULL_TREE;
    }

    std::string take_word()
    {
        tree name = take(CPP_NAME);
        return name ? IDENTIFIER_POINTER(name) : "";
    }

    bool at(cpp_ttype wanted) const { return type == wanted; }

  private:
    void advance()
    {
        value = NULL_TREE;
        type = text ? lex_text() : pragma_lex(&value);
    }

    /* As in Fortran: either quote, any letter case, and `!` before a comment. */
    cpp_ttype lex_text()
    {
        text += strspn(text, " \t\r\n");
        char first = *text;
        if (!first || first == '!')
            return CPP_EOF;
        std::string word;
        for (; ISALNUM(*text); text++)
            word += static_cast<char>(TOLOWER(*text));
        if (!word.empty()) {
            bool is_number = word.find_first_not_of("0123456789") == std::string::npos;
            value = is_number
                        ? build_int_cst(long_integer_type_node, strtol(word.c_str(), nullptr, 10))
                        : get_identifier(word.c_str());
            return is_number ? CPP_NUMBER : CPP_NAME;
        }
        const char *close = strchr(++text, first);
        if ((first == '"' || first == '\'') && close) {
            value = build_string(static_cast<unsigned>(close - text), text);
            text = close + 1;
            return CPP_STRING;
        }
        return first == '('   ? CPP_OPEN_PAREN
               : first == ')' ? CPP_CLOSE_PAREN
               : first == ',' ? CPP_COMMA
                              : CPP_OTHER;
    }

    const char *text = nullptr;
    cpp_ttype type = CPP_EOF;
    tree value = NULL_TREE;
};

bool parse_number(Tokens &tokens, location_t location, const char *clause, int low, int high,
                  int &number)
{
    tree value = tokens.take_argument(CPP_NUMBER);
    if (!value || !tree_fits_shwi_p(value) || tree_to_shwi(value) < low ||
        tree_to_shwi(value) > high) {
        error_at(location, "%qs takes a whole number from %d to %d in parentheses", clause, low,
                 high);
        return false;
    }
    number = static_cast<int>(tree_to_shwi(value));
    return true;
}

bool parse_event(Tokens &tokens, location_t location, std::string &event)
{
    tree name = tokens.take_argument(CPP_NAME);
    for (const char *known : {"data", "loads", "stores", "dtlb", "icache", "itlb", "faults"})
        if (name && id_equal(name, known)) {
            event = known;
            return true;
        }
    error_at(location, "%<event%> takes one of data, loads, stores, dtlb, icache, itlb and faults "
                       "in parentheses");
    return false;
}

bool parse_clause(Tokens &tokens, location_t location, Region &region)
{
    std::string clause = tokens.take_word();
    if (clause == "event")
        return parse_event(tokens, location, region.event);
    if (clause == "latency")
        return parse_number(tokens, location, "latency", 0, max_latency, region.min_latency);
    if (clause == "period")
        return parse_number(tokens, location, "period", 1, INT_MAX, region.period);
    error_at(location, "expected %<event%>, %<latency%> or %<period%> after %<begin%>");
    return false;
}

Region parse_region(Tokens &tokens, location_t location)
{
    Region region;
    bool is_valid = true;
    if (tokens.at(CPP_OPEN_PAREN)) {
        tree name = tokens.take_argument(CPP_STRING);
        region.place.name = name ? TREE_STRING_POINTER(name) : "";
        is_valid = check_region_name(region.place.name, location);
    }
    while (is_valid && !tokens.at_end()) {
        is_valid = parse_clause(tokens, location, region);
        tokens.take(CPP_COMMA);
    }
    return region;
}

void parse_begin(Tokens &tokens, location_t location)
{
    Marker marker = new_begin_marker(parse_region(tokens, location));
    open_regions.push_back({current_function_decl, cur_stmt_list, location, marker.pair});
    add_marker(marker, location);
}

bool holds_begin(tree list, unsigned pair)
{
    for (auto at = tsi_start(list); !tsi_end_p(at); tsi_next(&at)) {
        tree text = text_of_marker(tsi_stmt(at));
        std::optional<Marker> marker =
            text ? parse_marker(TREE_STRING_POINTER(text)) : std::nullopt;
        if (marker && marker->pair == pair)
            return true;
    }
    return false;
}

/* A variable with a cleanup opens a new statement list for the rest of its block. */
bool continues_block(tree list, tree parent)
{
    tree last = expr_last(parent);
    return last && EXPR_P(last) && TREE_OPERAND_LENGTH(last) > 0 && TREE_OPERAND(last, 0) == list &&
           strcmp(get_tree_code_name(TREE_CODE(last)), "cleanup_stmt") == 0;
}

/* A closed block's statements move to the outer list, and its own list is reused. */
bool begun_in_this_block(const OpenRegion &begin)
{
    vec<tree, va_gc> &lists = *stmt_list_stack;
    for (unsigned depth = lists.length(); depth-- > 0;) {
        if (lists[depth] == begin.list && holds_begin(lists[depth], begin.pair))
            return true;
        if (depth == 0 || !continues_block(lists[depth], lists[depth - 1]))
            break;
    }
    return false;
}

void parse_end(Tokens &tokens, location_t location)
{
    if (!tokens.at_end())
        error_at(location, "%<#pragma ear end%> takes no name or clause");
    if (open_regions.empty() || open_regions.back().function != current_function_decl) {
        error_at(location, "%<#pragma ear end%> without a %<#pragma ear begin%>");
        return;
    }
    OpenRegion begin = open_regions.back();
    open_regions.pop_back();
    if (begun_in_this_block(begin)) {
        add_marker({false, begin.pair, {}}, location);
    } else {
        error_at(location, "%<#pragma ear end%> is not in the same block as its %<begin%>");
        inform(begin.location, "the region begins here");
    }
}

void parse_pragma(cpp_reader *)
{
    location_t location = input_location;
    Tokens tokens;
    std::string action = tokens.take_word();
    if (action != "begin" && action != "end")
        error_at(location, "expected %<begin%> or %<end%> after %<#pragma ear%>");
    else if (!current_function_decl || !building_stmt_list_p())
        error_at(location, "%<#pragma ear %s%> must be inside a function", action.c_str());
    else if (action == "begin")
        parse_begin(tokens, location);
    else
        parse_end(tokens, location);
}

} // namespace

void register_pragma()
{
    c_register_pragma(nullptr, "ear", parse_pragma);
    gimplify_for_language = lang_hooks.gimplify_expr;
    lang_hooks.gimplify_expr = gimplify_marker;
}

Marker new_begin_marker(Region region)
{
    return {true, ++pair_count, std::move(region)};
}

gimple *build_marker(const Marker &marker, location_t location)
{
    gasm *statement =
        gimple_build_asm_vec(marker_text(marker).c_str(), nullptr, nullptr, nullptr, nullptr);
    gimple_asm_set_volatile(statement, true);
    gimple_set_location(statement, location);
    return statement;
}

Region parse_directive(const std::string &text, location_t location)
{
    Tokens tokens(text.c_str());
    return parse_region(tokens, location);
}

bool check_region_name(const std::string &name, location_t location)
{
    bool is_valid = !name.empty() && name.find(',') == std::string::npos;
    if (!is_valid)
        error_at(location, "the name of a region is a literal string with no comma, as in "
                           "%<begin(\"solve\")%>");
    return is_valid;
}

void check_pragmas_closed(tree function)
{
    for (; !open_regions.empty() && open_regions.back().function == function;
         open_regions.pop_back())
        error_at(open_regions.back().location,
                 "%<#pragma ear begin%> without a %<#pragma ear end%>");
}

std::optional<Marker> read_marker(gimple *statement)
{
    gasm *assembly = dyn_cast<gasm *>(statement);
    std::optional<Marker> marker =
        assembly ? parse_marker(gimple_asm_string(assembly)) : std::nullopt;
    if (marker) {
        Place &place = marker->region.place;
        unsigned line = place.line;
        place = place_at(place.name, gimple_location(statement));
        place.line = line ? line : place.line;
        if (place.name.empty())
            place.name = function_name(current_function_decl) + ":" + std::to_string(place.line);
    }
    return marker;
}

} // namespace ear
