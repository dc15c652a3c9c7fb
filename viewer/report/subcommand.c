/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/report/subcommand.h"

#include <string.h>

#include "viewer/report/arguments.h"
#include "viewer/report/command.h"
#include "viewer/support/text.h"

/* These follow the family's own. */
enum { COMMON_FORMAT = MOST_OPTIONS, COMMON_HELP, COMMON_VERSION, OPTION_LIMIT };

static void print_family_help(const struct family *family, const char *name)
{
    printf("Usage: earview %s COMMAND [OPTIONS] ...\n%s\n\nCommands:\n", name, family->summary);
    for (size_t index = 0; index < family->subcommand_count; index++)
        printf("  %-8s %s\n", family->subcommands[index].name, family->subcommands[index].summary);
    printf("\n'earview %s COMMAND --help' lists a command's options.\n", name);
}

static void print_help(const struct family *family, const char *name,
                       const struct subcommand *command)
{
    printf("Usage: earview %s %s %s [OPTIONS]\n%s\n\nOptions:\n", name, command->name,
           command->operands, command->summary);
    for (size_t index = 0; index < family->option_count; index++)
        if (command->options >> index & 1)
            option_print_usage(&family->options[index], stdout);
    options_print_help(0, stdout);
}

/* `request` becomes COMMON_HELP or COMMON_VERSION if one is given. */
static char *parse(struct arguments *arguments, int *request, const struct family *family,
                   const struct subcommand *command, int argc, char **argv)
{
    struct option known[OPTION_LIMIT + 1] = {
        {"format", required_argument, NULL, FIRST_OPTION_CODE + COMMON_FORMAT},
        {"help", no_argument, NULL, FIRST_OPTION_CODE + COMMON_HELP},
        {"version", no_argument, NULL, FIRST_OPTION_CODE + COMMON_VERSION}};
    for (size_t index = 0, count = OPTION_LIMIT - MOST_OPTIONS; index < family->option_count;
         index++)
        if (command->options >> index & 1)
            known[count++] = (struct option){family->options[index].name, required_argument, NULL,
                                             FIRST_OPTION_CODE + (int)index};
    char *error = NULL;
    for (int code = 0; !error && (code = getopt_long(argc, argv, ":h", known, NULL)) != -1;) {
        int id = code == 'h' ? COMMON_HELP : code - FIRST_OPTION_CODE;
        if (id > COMMON_FORMAT)
            *request = id;
        else if (id == COMMON_FORMAT)
            error = parse_format(&arguments->format, optarg);
        else if (id >= 0)
            LIST_ADD(arguments->values[id], xstrdup(optarg));
        else
            error = option_mistake(code, argc, argv, known);
    }
    arguments->operands = argv + optind;
    arguments->operand_count = (size_t)(argc - optind);
    return error;
}

static char *run_subcommand(const struct family *family, const struct subcommand *command, int argc,
                            char **argv)
{
    struct arguments arguments = {0};
    int request = 0;
    char *error = parse(&arguments, &request, family, command, argc - 1, argv + 1);
    if (!error && request == COMMON_HELP)
        print_help(family, argv[0], command);
    else if (!error && request == COMMON_VERSION)
        print_version();
    else if (!error && (arguments.operand_count < command->fewest_operands ||
                        arguments.operand_count > command->most_operands))
        error = xasprintf("usage: earview %s %s %s", argv[0], command->name, command->operands);
    else if (!error)
        error = command->run(&arguments);
    for (size_t index = 0; index < MOST_OPTIONS; index++)
        text_list_free(&arguments.values[index]);
    return error;
}

char *family_run(const struct family *family, int argc, char **argv)
{
    const char *name = argc > 1 ? argv[1] : NULL;
    for (size_t index = 0; index < family->subcommand_count; index++)
        if (text_equal(name, family->subcommands[index].name))
            return run_subcommand(family, &family->subcommands[index], argc, argv);

    char *names = xstrdup(""), *parent = concat("earview ", argv[0], NULL), *error = NULL;
    for (size_t index = 0; index < family->subcommand_count; index++)
        names = reconcat(names, names, " ", family->subcommands[index].name, NULL);
    if (text_equal(name, "--help") || text_equal(name, "-h"))
        print_family_help(family, argv[0]);
    else if (text_equal(name, "--version"))
        print_version();
    else
        error = command_mistake(parent, name, names);
    free(names);
    free(parent);
    return error;
}

const char *argument_text(const struct arguments *arguments, size_t option)
{
    const text_list *values = &arguments->values[option];
    return values->count ? values->items[values->count - 1] : NULL;
}

text_list argument_list(const struct arguments *arguments, size_t option)
{
    text_list items = {0};
    for (size_t index = 0; index < arguments->values[option].count; index++) {
        char *copy = xstrdup(arguments->values[option].items[index]);
        text_sanitize(copy, false);
        for (char *rest = copy; rest;) {
            const char *item = text_next_item(&rest, ",");
            if (*item)
                LIST_ADD(items, xstrdup(item));
        }
        free(copy);
    }
    return items;
}

char *split_assignment(char *text)
{
    char *sign = strrchr(text, '=');
    if (!sign || sign == text || !sign[1])
        return NULL;
    *sign = '\0';
    return sign + 1;
}
