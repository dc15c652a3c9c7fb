/* SPDX-License-Identifier: GPL-3.0-or-later */
/* An instruction's memory operand still points to the GIMPLE reference that it came from, even
   where it was folded into arithmetic of another line. Without one, its location decides. */
#include "plugin/code_table.h"

#include "plugin/sites.h"
#include "plugin/frames.h"

#include "rtl.h"
#include "memmodel.h"
#include "emit-rtl.h"
#include "rtl-iter.h"
#include "context.h"
#include "output.h"
#include "tree-pass.h"

namespace ear
{

namespace
{

/* GCC prints a deleted debug label as .LDL and its number, and counts its own from 0. */
constexpr unsigned first_label = 1u << 30;

struct Candidate {
    location_t location;
    bool is_store;
    uint32_t site;
};

/* Of the function being compiled. The trees are only compared. */
std::unordered_map<unsigned, uint32_t> sites_by_statement[2];
std::unordered_multimap<tree, Candidate> by_reference;
std::unordered_multimap<location_t, Candidate> by_location;

/* A stretch of one section. Its ranges have consecutive labels, and the one after them ends it. */
struct Piece {
    std::string group;
    unsigned label;
    std::vector<uint32_t> sites;
};

std::vector<Piece> pieces;
unsigned next_label = first_label;

uint32_t index_of(Operand site)
{
    return static_cast<uint32_t>(site.offset / sizeof(ear_site));
}

/* A store, if it has one. */
const_rtx memory_of(const rtx_insn *instruction, bool &is_store)
{
    const_rtx found = nullptr;
    subrtx_iterator::array_type array;
    FOR_EACH_SUBRTX (part, array, PATTERN(instruction), NONCONST) {
        is_store = GET_CODE(*part) == SET && MEM_P(SET_DEST(*part));
        if (is_store)
            return SET_DEST(*part);
        if (!found && MEM_P(*part))
            found = *part;
    }
    return found;
}

/* A variable is the same tree wherever it is used, so take the use that is nearest. */
template <typename Range>
std::optional<uint32_t> choose(Range candidates, bool is_store, location_t location)
{
    constexpr int max_compared = 64;
    std::optional<uint32_t> best;
    location_t place = get_pure_location(location), least = 0;
    auto entry = candidates.first;
    for (int count = 0; entry != candidates.second && count < max_compared; ++entry, count++) {
        location_t own = get_pure_location(entry->second.location);
        location_t distance = own > place ? own - place : place - own;
        if (entry->second.is_store == is_store && (!best || distance < least)) {
            best = entry->second.site;
            least = distance;
        }
    }
    return best;
}

std::optional<uint32_t> access_site(const rtx_insn *instruction)
{
    bool is_store = false;
    const_rtx memory = CALL_P(instruction) ? nullptr : memory_of(instruction, is_store);
    if (!memory || (MEM_EXPR(memory) && MEM_EXPR(memory) == get_spill_slot_decl(false)))
        return std::nullopt;
    location_t location = INSN_LOCATION(instruction);
    std::optional<uint32_t> site =
        choose(by_reference.equal_range(MEM_EXPR(memory)), is_store, location);
    bool is_constant = MEM_READONLY_P(memory) && !MEM_EXPR(memory);
    return site || is_constant ? site
                               : choose(by_location.equal_range(location), is_store, location);
}

/* For instructions that make no access of the source's. */
class LineSites
{
  public:
    uint32_t at(location_t location)
    {
        auto [known, is_new] = by_place.emplace(location, 0);
        if (is_new)
            known->second = describe(location);
        return known->second;
    }

  private:
    uint32_t describe(location_t location)
    {
        std::vector<Frame> frames = inline_frames(location);
        const Frame &shown = frames[user_frame(frames)];
        auto [known, is_new] =
            by_line.emplace(std::pair(shown.function, expand_location(shown.location).line), 0);
        if (is_new)
            known->second = index_of(
                add_site({place_at("", shown.location), function_name(shown.function), "", ""}));
        return known->second;
    }

    std::unordered_map<location_t, uint32_t> by_place;
    std::map<std::pair<tree, int>, uint32_t> by_line;
};

/* One of the plugin's own asm statements. */
bool is_added(const rtx_insn *instruction)
{
    rtx operands = CALL_P(instruction) ? nullptr : extract_asm_operands(PATTERN(instruction));
    const char *text = operands ? ASM_OPERANDS_TEMPLATE(operands) : "";
    return strstr(text, "__eartrace") || strstr(text, ".Lear_");
}

/* A label that has become a note is printed, but neither aligned nor jumped to. */
void add_label_after(rtx_insn *previous)
{
    rtx label = gen_rtx_CODE_LABEL(VOIDmode, nullptr, nullptr, nullptr,
                                   static_cast<int>(next_label++), nullptr);
    emit_label_after(as_a<rtx_insn *>(label), previous);
    PUT_CODE(label, NOTE);
    NOTE_KIND(label) = NOTE_INSN_DELETED_DEBUG_LABEL;
}

/* Labels the instructions up to a change of section. Returns the one after it. */
rtx_insn *label_piece(rtx_insn *next, LineSites &lines)
{
    tree group = DECL_COMDAT_GROUP(current_function_decl);
    Piece piece{
        group ? IDENTIFIER_POINTER(DECL_P(group) ? DECL_NAME(group) : group) : "", next_label, {}};
    location_t location = DECL_SOURCE_LOCATION(current_function_decl);
    rtx_insn *last = nullptr;
    for (; next && !(NOTE_P(next) && NOTE_KIND(next) == NOTE_INSN_SWITCH_TEXT_SECTIONS);
         next = NEXT_INSN(next)) {
        if (!NONDEBUG_INSN_P(next) || !active_insn_p(next))
            continue;
        if (INSN_HAS_LOCATION(next))
            location = INSN_LOCATION(next);
        uint32_t site = EAR_ADDED_CODE;
        if (!is_added(next)) {
            std::optional<uint32_t> access = access_site(next);
            site = access ? *access : lines.at(location);
        }
        if (piece.sites.empty() || site != piece.sites.back()) {
            add_label_after(PREV_INSN(next));
            piece.sites.push_back(site);
        }
        last = next;
    }
    if (last) {
        add_label_after(last);
        pieces.push_back(std::move(piece));
    }
    return next ? NEXT_INSN(next) : nullptr;
}

struct CodeTablePass : rtl_opt_pass {
    CodeTablePass()
        : rtl_opt_pass({RTL_PASS, "eartrace_code", OPTGROUP_NONE, TV_PLUGIN_RUN, 0, 0, 0, 0, 0}, g)
    {
    }

    bool gate(function *) override { return HAVE_GAS_SECTION_LINK_ORDER; }

    unsigned execute(function *) override
    {
        LineSites lines;
        for (rtx_insn *next = get_insns(); next;)
            next = label_piece(next, lines);
        by_reference = {};
        by_location = {};
        return 0;
    }
};

} // namespace

void note_site(gimple *statement, const Access &access, Operand site)
{
    sites_by_statement[access.is_store()].emplace(gimple_uid(statement), index_of(site));
}

void note_references(function *fn)
{
    basic_block block;
    FOR_EACH_BB_FN (block, fn)
        for (auto at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
            gimple *statement = gsi_stmt(at);
            if (!touches_memory(statement))
                continue;
            for (const Access &access : find_accesses(statement)) {
                auto &sites = sites_by_statement[access.is_store()];
                auto site = sites.find(gimple_uid(statement));
                if (site == sites.end())
                    continue;
                Candidate candidate{gimple_location(statement), access.is_store(), site->second};
                if (access.reference)
                    by_reference.emplace(access.reference, candidate);
                if (gimple_has_location(statement))
                    by_location.emplace(candidate.location, candidate);
            }
        }
    for (auto &sites : sites_by_statement)
        sites = {};
}

opt_pass *new_code_table_pass()
{
    return new CodeTablePass;
}

/* Each piece is a section that is linked to its code, and so is dropped along with it. */
void write_code_table(FILE *assembly, const char *sites_label)
{
    for (const Piece &piece : pieces) {
        unsigned start = piece.label, count = static_cast<unsigned>(piece.sites.size());
        fprintf(assembly, "\t.section " EAR_CODE_SECTION ",\"ao%s\",@progbits,.LDL%u",
                piece.group.empty() ? "" : "G", start);
        if (!piece.group.empty())
            fprintf(assembly, ",%s,comdat", piece.group.c_str());
        fprintf(assembly, "\n\t.balign 4\n\t.long .LDL%u-.,%s-.+4,.LDL%u-.LDL%u,%u\n", start,
                sites_label, start + count, start, count);
        for (unsigned index = 0; index < count; index++)
            fprintf(assembly, "\t.long .LDL%u-.LDL%u,%d\n", start + index, start,
                    static_cast<int>(piece.sites[index]));
    }
}

} // namespace ear
