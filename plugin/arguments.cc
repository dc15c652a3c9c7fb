/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/arguments.h"

#include "plugin/exclusions.h"
#include "plugin/frames.h"
#include "plugin/inserted_regions.h"

namespace ear
{

namespace
{

struct Argument {
    const char *key, *value_form;
    void (*take)(const char *value);
};

constexpr Argument known_arguments[] = {
    {"region", "FILE:FROM-TO|FUNCTION", request_regions},
    {"library", "FOLDER", add_library_folder},
    {"exclude-function", "NAME,...", exclude_functions},
    {"exclude-file", "FILE,...", exclude_files},
    {"functions", "NAME,...", measure_functions},
};

void read_argument(const plugin_argument &given)
{
    std::string choices;
    for (const Argument &known : known_arguments) {
        std::string form = std::string(known.key) + "=" + known.value_form;
        if (strcmp(given.key, known.key) != 0)
            choices += (choices.empty() ? "" : " ") + form;
        else if (given.value && *given.value)
            return known.take(given.value);
        else
            return error("the eartrace argument %qs needs a value: %s", given.key, form.c_str());
    }
    error("eartrace has no argument %qs; it has: %s", given.key, choices.c_str());
}

} // namespace

bool read_arguments(const plugin_name_args &plugin)
{
    std::for_each(plugin.argv, plugin.argv + plugin.argc, read_argument);
    return !seen_error();
}

} // namespace ear
