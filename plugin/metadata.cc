/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/metadata.h"

#include "plugin/code_table.h"
#include "plugin/fortran.h"
#include "plugin/machine.h"
#include "plugin/module.h"

#include "file-prefix-map.h"
#include "output.h"
#include "target.h"
#include "toplev.h"

namespace ear
{

namespace
{

constexpr char sites_label[] = ".Lear_sites", regions_label[] = ".Lear_regions",
               receivers_label[] = ".Lear_receivers", globals_label[] = ".Lear_globals",
               heap_links_label[] = ".Lear_heap_links", units_section[] = "eartrace_units";

std::vector<Site> sites;
std::vector<Region> regions;
std::vector<MemoryName> receivers;
std::unordered_set<size_t> used_heap_links;

struct Global {
    Place place;
    tree variable;
    int64_t offset, size;
};

/* Writes records one after another, and then the texts that they point to. */
class RecordWriter
{
  public:
    RecordWriter(FILE *assembly, size_t records_size)
        : assembly(assembly), records_size(records_size)
    {
    }

    /* For the record that is written next. */
    ear_text text(const std::string &value)
    {
        auto [entry, is_new] = offsets.emplace(value, texts.size());
        if (is_new)
            texts += value + '\0';
        return static_cast<ear_text>(records_size - written + entry->second);
    }

    ear_place place(const Place &value)
    {
        return {0, value.line, text(value.name), text(value.file)};
    }

    void label(const char *name) { fprintf(assembly, "%s:\n", name); }

    void write(const void *record, size_t size)
    {
        for (size_t offset = 0; offset < size; offset += sizeof(uint32_t)) {
            uint32_t value;
            memcpy(&value, static_cast<const char *>(record) + offset, sizeof value);
            fprintf(assembly, offset ? ",%u" : "\t.long %u", value);
        }
        fputc('\n', assembly);
        written += size;
    }

    void write_address(tree variable, int64_t offset)
    {
        std::string symbol =
            targetm.strip_name_encoding(IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(variable)));
        symbol += offset ? "+" + std::to_string(offset) : "";
        if (DECL_THREAD_LOCAL_P(variable))
            write_thread_local(assembly, symbol);
        else
            fprintf(assembly, "\t.quad %s\n", symbol.c_str());
        written += sizeof(void *);
    }

    void finish() { write_bytes(assembly, texts); }

  private:
    FILE *assembly;
    size_t records_size, written = 0;
    std::string texts;
    std::unordered_map<std::string, size_t> offsets;
};

/* A local symbol of a section group cannot be named from outside the group. */
bool can_be_listed(varpool_node *node)
{
    tree variable = node->decl;
    return TREE_ASM_WRITTEN(variable) && !DECL_EXTERNAL(variable) && !node->alias &&
           !DECL_HARD_REGISTER(variable) && DECL_NAME(variable) &&
           (!DECL_ARTIFICIAL(variable) || is_equivalence(variable)) &&
           !DECL_HAS_VALUE_EXPR_P(variable) && int_size_in_bytes(TREE_TYPE(variable)) > 0 &&
           (TREE_PUBLIC(variable) || !node->get_comdat_group());
}

/* A listed variable is kept under --gc-sections, along with whatever it points to. That may need
   symbols which the program does not have. */
bool must_stay_collectable(varpool_node *node)
{
    return flag_data_sections && node->num_references() > 0;
}

void add_globals(std::vector<Global> &globals, tree variable)
{
    auto add = [&](tree part, int64_t offset) {
        if (int64_t size = int_size_in_bytes(TREE_TYPE(part)); size > 0)
            globals.push_back(
                {place_at(source_name(part), DECL_SOURCE_LOCATION(part)), variable, offset, size});
    };
    if (!is_common_block(variable))
        return add(variable, 0);
    for (tree member = TYPE_FIELDS(TREE_TYPE(variable)); member; member = DECL_CHAIN(member))
        add(member, int_byte_position(member));
}

std::vector<Global> find_globals()
{
    std::vector<Global> globals;
    varpool_node *node;
    FOR_EACH_VARIABLE (node)
        if (can_be_listed(node) && !must_stay_collectable(node))
            add_globals(globals, node->decl);
    return globals;
}

void write_global(RecordWriter &writer, const Global &global)
{
    ear_global record{};
    record.place = writer.place(global.place);
    record.size = static_cast<uint64_t>(global.size);
    record.is_thread_local = DECL_THREAD_LOCAL_P(global.variable);
    writer.write(&record, offsetof(ear_global, address));
    writer.write_address(global.variable, global.offset);
    writer.write(&record.is_thread_local, sizeof record.is_thread_local);
}

void write_site(RecordWriter &writer, const Site &site, const std::string &directory)
{
    ear_site record = site.numbers;
    record.place = writer.place(site.place);
    record.function = writer.text(site.function);
    record.directory = writer.text(directory);
    record.field = writer.text(site.field);
    record.inline_stack = writer.text(site.inline_stack);
    record.loops = writer.text(site.loops);
    record.named_fields = writer.text(site.named_fields);
    writer.write(&record, sizeof record);
}

void write_records(FILE *assembly, const std::vector<Global> &globals)
{
    RecordWriter writer(
        assembly, globals.size() * sizeof(ear_global) + receivers.size() * sizeof(ear_receiver) +
                      regions.size() * sizeof(ear_region_site) + sites.size() * sizeof(ear_site));
    writer.label(globals_label);
    for (const Global &global : globals)
        write_global(writer, global);

    writer.label(receivers_label);
    for (const auto &[place, passes_on, member, size, offset] : receivers) {
        ear_receiver record{writer.place(place),
                            passes_on || member,
                            bool(member),
                            writer.text(member.value_or("")),
                            size,
                            offset};
        writer.write(&record, sizeof record);
    }

    writer.label(regions_label);
    for (const Region &region : regions) {
        ear_region_site record{writer.place(region.place), writer.text(region.event),
                               region.min_latency, region.period, region.is_parallel};
        writer.write(&record, sizeof record);
    }

    writer.label(sites_label);
    std::string directory = remap_debug_filename(get_src_pwd());
    for (const Site &site : sites)
        write_site(writer, site, directory);
    writer.finish();
}

/* The mask is 0, so it can stand as the one empty zone. */
void write_heap_links(FILE *assembly)
{
    auto symbol = [](built_in_function function, size_t offset) {
        if (!used_heap_links.count(offset))
            return "0";
        return targetm.strip_name_encoding(
            IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(builtin_decl_explicit(function))));
    };
    const char *release = symbol(BUILT_IN_FREE, offsetof(ear_heap_links, release_any));
    fprintf(assembly, "%s:\n\t.quad %s+%zu,0,%s,%s,%s\n", heap_links_label, heap_links_label,
            offsetof(ear_heap_links, zone_mask),
            symbol(BUILT_IN_MALLOC, offsetof(ear_heap_links, allocate)), release, release);
}

} // namespace

Place place_at(std::string name, location_t location)
{
    expanded_location expanded = expand_location(location);
    if (LOCATION_LOCUS(location) <= BUILTINS_LOCATION || !expanded.file)
        return {std::move(name), "", 0};
    return {std::move(name), remap_debug_filename(expanded.file),
            static_cast<unsigned>(expanded.line)};
}

Operand add_site(const Site &site)
{
    sites.push_back(site);
    return {sites_label, (sites.size() - 1) * sizeof(ear_site)};
}

Operand region_operand(size_t offset)
{
    return {regions_label, offset};
}

Operand add_region(const Region &region)
{
    regions.push_back(region);
    return region_operand((regions.size() - 1) * sizeof(ear_region_site));
}

Operand add_receiver(MemoryName name)
{
    /* The source seldom spells it. */
    if (constexpr char self[] = "this->"; startswith(name.place.name.c_str(), self))
        name.place.name.erase(0, strlen(self));
    const auto &[place, passes_on, member, size, offset] = name;
    auto key = std::make_tuple(place.name, place.file, place.line, passes_on, member, size);
    static std::map<decltype(key), size_t> indices;
    auto [entry, is_new] = indices.emplace(key, receivers.size());
    if (is_new)
        receivers.push_back(name);
    return receiver_operand(entry->second * sizeof(ear_receiver));
}

Operand reserve_receivers(size_t count)
{
    receivers.resize(receivers.size() + count);
    return receiver_operand((receivers.size() - count) * sizeof(ear_receiver));
}

void fill_receiver(Operand run, size_t index, const MemoryName &name)
{
    receivers[run.offset / sizeof(ear_receiver) + index] = name;
}

Operand receiver_operand(size_t offset)
{
    return {receivers_label, offset};
}

Operand heap_link(size_t offset)
{
    used_heap_links.insert(offset);
    return {heap_links_label, offset};
}

void write_bytes(FILE *assembly, const std::string &bytes)
{
    fputs("\t.ascii \"", assembly);
    for (char byte : bytes)
        fprintf(assembly, ISPRINT(byte) && byte != '"' && byte != '\\' ? "%c" : "\\%03o",
                byte & 0xff);
    fputs("\"\n", assembly);
}

void write_metadata(FILE *assembly, const std::string &runtime_path)
{
    std::vector<Global> globals = find_globals();
    fputs("\t.pushsection .data.eartrace,\"aw\",@progbits\n\t.balign 8\n", assembly);
    write_heap_links(assembly);
    write_records(assembly, globals);
    write_code_table(assembly, sites_label);

    /* Only symbols for its bounds refer to it, and for those lld keeps nothing. */
    fprintf(assembly, "\t.section %s,\"aw%s\",@progbits\n\t.balign 8\n", units_section,
            HAVE_GAS_SHF_GNU_RETAIN ? "R" : "");
    fprintf(assembly, "\t.long %d,%zu,%zu,%zu\n\t.quad %s,%s,%s,%s\n", EAR_ABI_VERSION,
            receivers.size(), regions.size(), globals.size(), receivers_label, regions_label,
            globals_label, heap_links_label);
    if (has_own_state())
        write_thread_local(assembly, state_symbol);
    fputs(has_own_state() ? "\t.quad 1\n" : "\t.quad 0,0\n", assembly);
    write_module_support(assembly, runtime_path, units_section);
    fputs("\t.popsection\n", assembly);
}

} // namespace ear
