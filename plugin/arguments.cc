/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/arguments.h"

#include "plugin/exclusions.h"
#include "plugin/frames.h"
#include "plugin/inserted_regions.h"
#include "runtime/spelling.h"

#include "opts.h"
#include "toplev.h"

namespace ear
{

namespace
{

struct Argument {
    const char *key, *value_form;
    void (*take)(const char *value);
    const char *help;
};

constexpr Argument known_arguments[] = {
    {"region", "FILE:FROM-TO|FUNCTION", request_regions,
     "record these lines or this function as a region"},
    {"library", "FOLDER", add_library_folder,
     "show code from this folder at the line that calls it"},
    {"exclude-function", "NAME,...", exclude_functions, "leave these functions out"},
    {"exclude-file", "FILE,...", exclude_files,
     "leave out the functions of these files or folders"},
    {"functions", "NAME,...", measure_functions,
     "count calls, time and counters for these functions"},
};

void read_argument(const char *key, const char *value)
{
    std::string choices, keys;
    for (const Argument &known : known_arguments) {
        std::string form = std::string(known.key) + "=" + known.value_form;
        keys.append(" ").append(known.key);
        if (strcmp(key, known.key) != 0)
            choices += (choices.empty() ? "" : " ") + form;
        else if (*value)
            return known.take(value);
        else
            return error("the eartrace argument %qs needs a value: %s", key, form.c_str());
    }
    error("eartrace has no argument %qs%s; it has: %s", key,
          ear_suggest(key, keys.c_str(), "").text, choices.c_str());
}

} // namespace

const char *plugin_help()
{
    std::string help = "Samples memory accesses; run the program, then earview-tui trace.ear";
    for (const Argument &known : known_arguments)
        help += std::string("\n  -fplugin-arg-eartrace-") + known.key + "=" + known.value_form +
                "\n      " + known.help;
    return xstrdup(help.c_str());
}

bool read_arguments(const plugin_name_args &plugin)
{
    /* GCC's own copy of a value loses a letter for each `=` in it, as in `operator+=`. */
    std::string prefix = std::string(plugin.base_name) + "-";
    for (unsigned index = 0; index < save_decoded_options_count; index++) {
        const cl_decoded_option &option = save_decoded_options[index];
        if (option.opt_index != OPT_fplugin_arg_ || !startswith(option.arg, prefix.c_str()))
            continue;
        const char *key = option.arg + prefix.size(), *end = key + strcspn(key, "=");
        read_argument(std::string(key, end).c_str(), end + (*end == '='));
    }
    return !seen_error();
}

} // namespace ear
