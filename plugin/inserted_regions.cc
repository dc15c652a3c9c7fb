/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/inserted_regions.h"

#include "plugin/fortran.h"
#include "plugin/frames.h"
#include "plugin/line_ranges.h"

#include "langhooks.h"

namespace ear
{

namespace
{

struct Request {
    std::string file; /* or else it is for the function that has the region's name */
    unsigned from, to;
    Region region;
    bool is_used = false;
};

std::vector<Request> requests;

bool ends_with_part(const std::string &whole, const std::string &part, const char *separator)
{
    std::string tail = separator + part, padded = separator + whole;
    return padded.size() >= tail.size() &&
           padded.compare(padded.size() - tail.size(), tail.size(), tail) == 0;
}

bool is_for_file(const Request &request, const char *file)
{
    if (!file || request.file.empty())
        return false;
    static std::map<std::pair<std::string, std::string>, bool> verdicts;
    auto [verdict, is_new] = verdicts.emplace(std::pair(request.file, file), false);
    if (is_new)
        verdict->second = ends_with_part(file, request.file, "/") ||
                          real_path(file) == real_path(request.file.c_str()) ||
                          ends_with_part(real_path(file), request.file, "/");
    return verdict->second;
}

bool is_for_function(const Request &request, tree function)
{
    std::string name = request.region.place.name;
    if (lang_GNU_Fortran()) {
        for (char &letter : name)
            letter = static_cast<char>(TOLOWER(letter));
        if (size_t colons = name.find("::"); colons != std::string::npos)
            name = "__" + name.replace(colons, 2, "_MOD_");
    }
    return request.file.empty() && (ends_with_part(function_name(function), name, "::") ||
                                    id_equal(DECL_ASSEMBLER_NAME(function), name.c_str()));
}

void request_region(const std::string &text)
{
    Request request{"", 0, UINT_MAX, {}};
    request.region.place.name = text;
    size_t colon = text.rfind(':');
    bool is_valid = text.find_first_of("./") == std::string::npos && !text.empty();
    if (colon != std::string::npos && (colon == 0 || text[colon - 1] != ':')) {
        char *end;
        unsigned long from = strtoul(&text[colon + 1], &end, 10);
        unsigned long to = *end == '-' ? strtoul(end + 1, &end, 10) : from;
        is_valid = colon > 0 && !*end && from > 0 && from <= to && to < UINT_MAX;
        request.file = text.substr(0, colon);
        request.region.place.name = lbasename(text.c_str());
        request.region.place.line = request.from = static_cast<unsigned>(from);
        request.to = static_cast<unsigned>(to);
    }
    if (is_valid)
        requests.push_back(request);
    else
        error("the eartrace region %qs is neither a function nor lines in order, as in "
              "%<app.c:10-20%>",
              text.c_str());
}

/* What follows the word, in any letter case; or null. */
const char *after_word(const char *text, const char *word)
{
    text += strspn(text, " \t");
    size_t length = strlen(word);
    return strncasecmp(text, word, length) == 0 && !ISALNUM(text[length]) ? text + length : nullptr;
}

/* To the compiler they are comments, so they are read from the file. */
void read_directives(const char *file)
{
    static std::unordered_set<std::string> files_read;
    FILE *source = file && files_read.insert(file).second ? fopen(file, "r") : nullptr;
    if (!source)
        return;
    std::vector<size_t> open;
    char *line = nullptr;
    size_t room = 0;
    for (unsigned number = 1; getline(&line, &room, source) > 0; number++) {
        /* Fixed form has other ways to start a comment. */
        if (*line && strchr("cC*", *line) && line[1] == '$')
            *line = '!';
        const char *directive = after_word(line, "!$ear");
        if (!directive)
            continue;
        if (const char *clauses = after_word(directive, "begin")) {
            open.push_back(requests.size());
            requests.push_back(
                {file, number, 0, parse_directive(clauses, new_location(file, number))});
            requests.back().region.place.line = number;
        } else if (!after_word(directive, "end")) {
            error_at(new_location(file, number), "expected %<begin%> or %<end%> after %<!$ear%>");
        } else if (open.empty()) {
            error_at(new_location(file, number), "%<!$ear end%> without a %<!$ear begin%>");
        } else {
            requests[open.back()].to = number;
            open.pop_back();
        }
    }
    for (size_t index : open)
        error_at(new_location(file, requests[index].from),
                 "%<!$ear begin%> without a %<!$ear end%>");
    free(line);
    fclose(source);
}

/* The function around a lambda has the region already. */
bool is_lambda_within(tree function, const Request &request)
{
    return !lang_GNU_Fortran() && decl_function_context(function) &&
           static_cast<unsigned>(DECL_SOURCE_LINE(function)) >= request.from;
}

} // namespace

void request_regions(const char *list)
{
    for (const char *end = list; *end; list = end + 1) {
        end = list + strcspn(list, ",");
        request_region(std::string(list, end));
    }
}

void insert_regions(function *fn)
{
    const char *file = DECL_SOURCE_FILE(fn->decl);
    if (lang_GNU_Fortran())
        read_directives(file);
    /* Outer ones first. */
    std::vector<Request *> wanted;
    for (Request &request : requests)
        if (is_for_function(request, fn->decl) ||
            (is_for_file(request, file) && !is_lambda_within(fn->decl, request)))
            wanted.push_back(&request);
    std::stable_sort(wanted.begin(), wanted.end(), [](const Request *a, const Request *b) {
        return a->from != b->from ? a->from < b->from : a->to > b->to;
    });
    for (Request *request : wanted)
        request->is_used |= mark_lines(fn, request->from, request->to, request->region);
}

void report_unused_regions()
{
    for (const Request &request : requests)
        if (!request.is_used && is_for_file(request, main_input_filename))
            warning_at(UNKNOWN_LOCATION, 0,
                       "eartrace finds no code for a region in lines %u to %u of %s", request.from,
                       request.to, request.file.c_str());
}

} // namespace ear
