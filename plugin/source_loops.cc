/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/source_loops.h"

#include "plugin/metadata.h"
#include "plugin/steps.h"

#include "gimple-walk.h"

namespace ear
{

namespace
{

constexpr size_t max_loops = 4;

/* Lines of "offset size name" by offset, shared by the accesses of one loop to one type. */
struct FieldList {
    std::string heading;
    std::map<std::pair<int64_t, int64_t>, std::string> names;
};

struct Enclosing {
    location_t location;
    const char *schedule;
    std::optional<Step> step;
};

struct Setting {
    std::vector<Enclosing> loops; /* innermost first */
    std::shared_ptr<FieldList> fields;
};

/* For loads and for stores. A call is under loads. */
std::unordered_map<location_t, Setting> settings[2];

struct Loop {
    size_t first, last; /* statements */
    location_t location;
    const char *schedule; /* "" unless threads share it out */
    Changes changes;
    std::vector<gimple *> statements{};
    Loop *parent = nullptr;
    std::unordered_map<tree, std::shared_ptr<FieldList>> fields{};
};

/* A run of bytes in an element of an array of structs. */
struct NamedField {
    tree element;
    int64_t offset, size;
    std::string name;
};

/* For p[i].position.x[k], it is position.x in p[i]. */
std::optional<NamedField> named_field(tree reference)
{
    std::vector<tree> members;
    for (; TREE_CODE(reference) == COMPONENT_REF || TREE_CODE(TREE_TYPE(reference)) != RECORD_TYPE;
         reference = TREE_OPERAND(reference, 0)) {
        if (!handled_component_p(reference))
            return std::nullopt;
        if (TREE_CODE(reference) == COMPONENT_REF)
            members.insert(members.begin(), TREE_OPERAND(reference, 1));
        else
            members.clear();
    }
    NamedField field{reference, 0, int_size_in_bytes(TREE_TYPE(reference)), ""};
    if (field.size <= 0 || (TREE_CODE(reference) != MEM_REF && TREE_CODE(reference) != ARRAY_REF))
        return std::nullopt;
    for (tree member : members) {
        if (!DECL_SIZE_UNIT(member) || !tree_fits_shwi_p(DECL_SIZE_UNIT(member)) ||
            !tree_fits_shwi_p(DECL_FIELD_OFFSET(member)))
            break;
        field.offset += int_byte_position(member);
        field.size = tree_to_shwi(DECL_SIZE_UNIT(member));
        std::string name = source_name(member);
        field.name += (field.name.empty() || name.empty() ? "" : ".") + name;
    }
    return field;
}

const char *schedule_of(gomp_for *loop)
{
    if (gimple_omp_for_kind(loop) != GF_OMP_FOR_KIND_FOR)
        return gimple_omp_for_kind(loop) == GF_OMP_FOR_KIND_TASKLOOP ? " dynamic" : "";
    for (tree clause = gimple_omp_for_clauses(loop); clause; clause = OMP_CLAUSE_CHAIN(clause)) {
        if (OMP_CLAUSE_CODE(clause) != OMP_CLAUSE_SCHEDULE)
            continue;
        int kind = OMP_CLAUSE_SCHEDULE_KIND(clause) & OMP_CLAUSE_SCHEDULE_MASK;
        if (kind == OMP_CLAUSE_SCHEDULE_DYNAMIC || kind == OMP_CLAUSE_SCHEDULE_GUIDED)
            return " dynamic";
        if (kind == OMP_CLAUSE_SCHEDULE_RUNTIME)
            return " runtime";
    }
    return " static";
}

class LoopReader
{
  public:
    explicit LoopReader(const Expressions &expressions) : expressions(expressions) {}

    void read(gimple_seq body)
    {
        walk(body);
        close_jump_loops();
        /* The function itself, for the accesses that no loop moves. */
        loops.push_back({0, statements.size(), UNKNOWN_LOCATION, "", Changes(expressions)});
        std::reverse(loops.begin(), loops.end());
        std::stable_sort(loops.begin(), loops.end(), [](const Loop &a, const Loop &b) {
            return a.first != b.first ? a.first < b.first : a.last > b.last;
        });
        nest();
        for (Loop &loop : loops)
            for (gimple *statement : loop.statements)
                note_statement(statement, loop);
    }

  private:
    void walk(gimple_seq body)
    {
        walk_stmt_info walk{};
        walk.info = this;
        auto visit = [](gimple_stmt_iterator *at, bool *is_done, walk_stmt_info *info) {
            *is_done = static_cast<LoopReader *>(info->info)->visit(gsi_stmt(*at));
            return NULL_TREE;
        };
        walk_gimple_seq(body, visit, nullptr, &walk);
    }

    /* Returns whether it has walked the statement's body. */
    bool visit(gimple *statement)
    {
        size_t position = statements.size();
        statements.push_back(statement);
        if (glabel *label = dyn_cast<glabel *>(statement)) {
            labels[gimple_label_label(label)] = position;
        } else if (gcond *test = dyn_cast<gcond *>(statement)) {
            note_jump(gimple_cond_true_label(test), position);
            note_jump(gimple_cond_false_label(test), position);
        } else if (gimple_code(statement) == GIMPLE_GOTO) {
            note_jump(gimple_goto_dest(statement), position);
        }
        gomp_for *shared = dyn_cast<gomp_for *>(statement);
        if (!shared)
            return false;
        walk(gimple_omp_body(shared));
        for (size_t index = gimple_omp_for_collapse(shared); index-- > 0;) {
            loops.push_back({position, statements.size() - 1, gimple_location(shared),
                             schedule_of(shared), Changes(expressions)});
            loops.back().changes.note_counter(gimple_omp_for_index(shared, index),
                                              gimple_omp_for_incr(shared, index));
        }
        return true;
    }

    void note_jump(tree label, size_t position)
    {
        if (auto earlier = labels.find(label); earlier != labels.end())
            jumps_back[earlier->second] = position;
    }

    /* C tests at the end of a loop, and Fortran at its start: the earlier line is its heading. */
    void close_jump_loops()
    {
        for (auto [first, last] : jumps_back) {
            location_t location = gimple_location(statements[last]);
            location_t start = gimple_location(statements[std::min(first + 1, last)]);
            if (location == UNKNOWN_LOCATION ||
                (start != UNKNOWN_LOCATION &&
                 place_at("", start).line < place_at("", location).line))
                location = start;
            loops.push_back({first, last, location, "", Changes(expressions)});
        }
    }

    void nest()
    {
        Loop *open = nullptr;
        auto next = loops.begin();
        for (size_t position = 0; position < statements.size(); position++) {
            while (open && open->last < position)
                open = open->parent;
            for (; next != loops.end() && next->first == position; ++next) {
                next->parent = open;
                open = &*next;
            }
            if (!open)
                continue;
            open->statements.push_back(statements[position]);
            if (open->parent)
                open->changes.note(statements[position]);
        }
    }

    /* The list is that of the innermost loop that goes from element to element. */
    static std::shared_ptr<FieldList> note_field(tree reference, Loop *loop)
    {
        std::optional<NamedField> field = named_field(reference);
        if (!field)
            return nullptr;
        while (loop->parent && !loop->changes.of_address(field->element).moves())
            loop = loop->parent;
        tree type = TYPE_MAIN_VARIANT(TREE_TYPE(field->element));
        std::shared_ptr<FieldList> &list = loop->fields[type];
        if (!list) {
            tree name = TYPE_IDENTIFIER(type);
            name = name ? name : TYPE_IDENTIFIER(TREE_TYPE(field->element));
            list = std::make_shared<FieldList>();
            list->heading = "0 " + std::to_string(int_size_in_bytes(type)) + " " +
                            (name ? IDENTIFIER_POINTER(name) : "*");
        }
        list->names[{field->offset, field->size}] = field->name.empty() ? "*" : field->name;
        return list;
    }

    static void note_setting(gimple *statement, bool is_store, tree reference, Loop &home)
    {
        Setting setting{{}, reference ? note_field(reference, &home) : nullptr};
        for (const Loop *loop = &home; loop->parent && setting.loops.size() < max_loops;
             loop = loop->parent) {
            setting.loops.push_back({loop->location, loop->schedule, std::nullopt});
            if (reference)
                setting.loops.back().step = loop->changes.of_address(reference);
        }
        location_t location = get_pure_location(gimple_location(statement));
        if (location == UNKNOWN_LOCATION || (setting.loops.empty() && !setting.fields))
            return;
        if (reference || !settings[is_store].count(location))
            settings[is_store][location] = setting;
    }

    static void note_statement(gimple *statement, Loop &home)
    {
        if (gimple_code(statement) == GIMPLE_OMP_ATOMIC_LOAD ||
            gimple_code(statement) == GIMPLE_OMP_ATOMIC_STORE)
            note_setting(statement, false, NULL_TREE, home);
        if ((!is_gimple_assign(statement) && !is_gimple_call(statement)) ||
            gimple_clobber_p(statement))
            return;
        if (is_gimple_call(statement))
            note_setting(statement, false, NULL_TREE, home);
        for (unsigned index = 0; index < gimple_num_ops(statement); index++) {
            tree operand = gimple_op(statement, index);
            if (operand && REFERENCE_CLASS_P(operand))
                note_setting(statement, index == 0, operand, home);
            else if (operand && TREE_CODE(operand) == ADDR_EXPR &&
                     handled_component_p(TREE_OPERAND(operand, 0)))
                note_field(TREE_OPERAND(operand, 0), &home);
        }
    }

    const Expressions &expressions;
    std::vector<gimple *> statements;
    std::unordered_map<tree, size_t> labels;
    std::map<size_t, size_t> jumps_back; /* from a label to the last jump to it */
    std::vector<Loop> loops;
};

const Setting *find_setting(location_t location, bool is_store)
{
    for (bool role : {is_store, !is_store})
        if (auto found = settings[role].find(get_pure_location(location));
            found != settings[role].end())
            return &found->second;
    return nullptr;
}

} // namespace

void note_source_loops(function *fn, const Expressions &expressions)
{
    LoopReader(expressions).read(fn->gimple_body);
}

std::string describe_loops(const std::vector<Frame> &frames, bool is_store)
{
    std::string text;
    size_t count = 0;
    for (size_t index = user_frame(frames); index < frames.size(); index++) {
        const Setting *setting = find_setting(frames[index].location, is_store && index == 0);
        for (size_t depth = 0; setting && depth < setting->loops.size() && count < max_loops;
             depth++) {
            const Enclosing &loop = setting->loops[depth];
            Place place = place_at("", loop.location);
            text += (count++ ? "\n" : "") +
                    (loop.step && index == 0 ? loop.step->text() : "unknown") +
                    (*loop.schedule ? loop.schedule : " serial") + " " +
                    lbasename(place.file.c_str()) + ":" + std::to_string(place.line);
        }
    }
    return text;
}

std::string describe_named_fields(const std::vector<Frame> &frames, bool is_store)
{
    const Setting *setting = find_setting(frames[0].location, is_store);
    if (!setting || !setting->fields || frames[0].is_library())
        return "";
    std::string text = setting->fields->heading;
    for (const auto &[bytes, name] : setting->fields->names)
        text +=
            "\n" + std::to_string(bytes.first) + " " + std::to_string(bytes.second) + " " + name;
    return text;
}

} // namespace ear
