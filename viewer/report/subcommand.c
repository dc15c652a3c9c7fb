/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/report/subcommand.h"

#include <getopt.h>
#include <math.h>
#include <string.h>

#include "viewer/report/arguments.h"
#include "viewer/support/text.h"

enum { FIRST_CODE = 256, FORMAT_CODE = FIRST_CODE + MOST_OPTIONS };

static void print_family_help(const struct family *family, const char *name)
{
    printf("Usage: earview %s COMMAND ...\n\nCommands:\n", name);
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
    option_print_usage(&(struct filter_definition){"format", "FORMAT", "text, csv or json"},
                       stdout);
}

static char *parse(struct arguments *arguments, bool *wants_help, const struct family *family,
                   const struct subcommand *command, int argc, char **argv)
{
    struct option known[MOST_OPTIONS + 3] = {{"help", no_argument, NULL, 'h'},
                                             {"format", required_argument, NULL, FORMAT_CODE}};
    for (size_t index = 0, count = 2; index < family->option_count; index++)
        if (command->options >> index & 1)
            known[count++] = (struct option){family->options[index].name, required_argument, NULL,
                                             FIRST_CODE + (int)index};
    char *error = NULL;
    int format = FORMAT_TEXT;
    for (int code = 0; !error && (code = getopt_long(argc, argv, ":h", known, NULL)) != -1;) {
        if (code == 'h')
            *wants_help = true;
        else if (code == FORMAT_CODE)
            error = parse_choice(&format, "format", "text csv json", optarg);
        else if (code >= FIRST_CODE)
            LIST_ADD(arguments->values[code - FIRST_CODE], xstrdup(optarg));
        else
            error = option_mistake(code, argv);
    }
    arguments->format = (enum format)format;
    arguments->operands = argv + optind;
    arguments->operand_count = (size_t)(argc - optind);
    return error;
}

char *family_run(const struct family *family, int argc, char **argv)
{
    const char *name = argc > 1 ? argv[1] : "";
    if (text_equal(name, "--help") || text_equal(name, "-h")) {
        print_family_help(family, argv[0]);
        return NULL;
    }
    const struct subcommand *command = family->subcommands;
    while (!text_equal(command->name, name))
        if (++command == family->subcommands + family->subcommand_count)
            return xasprintf("%s%s%s; try 'earview %s --help'",
                             *name ? "unknown command '" : "expected a command", name,
                             *name ? "'" : "", argv[0]);

    struct arguments arguments = {0};
    bool wants_help = false;
    char *error = parse(&arguments, &wants_help, family, command, argc - 1, argv + 1);
    if (!error && wants_help)
        print_help(family, argv[0], command);
    else if (!error && (arguments.operand_count < command->fewest_operands ||
                        arguments.operand_count > command->most_operands))
        error = xasprintf("usage: earview %s %s %s", argv[0], name, command->operands);
    else if (!error)
        error = command->run(&arguments);
    for (size_t index = 0; index < MOST_OPTIONS; index++)
        text_list_free(&arguments.values[index]);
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

json_t *json_number(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}

void json_print(json_t *document)
{
    json_dumpf(document, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(8));
    putchar('\n');
    json_decref(document);
}
