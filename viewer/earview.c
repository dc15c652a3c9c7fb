/* SPDX-License-Identifier: GPL-3.0-or-later */
/* earview: reports on a trace, for people and for scripts. */
#include <string.h>

#include "viewer/report/command.h"
#include "viewer/support/text.h"

static const struct command *const commands[] = {
    &report_command, &findings_command, &info_command,   &diff_command,
    &merge_command,  &export_command,   &import_command, &doctor_command,
    &mark_command,   &db_command,       &model_command};

static void print_help(FILE *out)
{
    fputs("Usage: earview COMMAND [OPTIONS] [TRACE]\n"
          "Report on the memory accesses in a trace.\n\nCommands:\n",
          out);
    for (size_t index = 0; index < ARRAY_SIZE(commands); index++)
        fprintf(out, "  %-8s %s\n", commands[index]->name, commands[index]->summary);
    fputs("\n'earview COMMAND --help' lists a command's options.\n"
          "earview-tui explores a trace on the screen.\n",
          out);
}

static char *mistake(const char *typed)
{
    if (strstr(typed, ".ear"))
        return xasprintf("a command comes first, as in: earview report %s", typed);
    char *names = xstrdup("");
    for (size_t index = 0; index < ARRAY_SIZE(commands); index++)
        names = reconcat(names, names, " ", commands[index]->name, NULL);
    char *message = command_mistake("earview", typed, names);
    free(names);
    return message;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return EXIT_TROUBLE;
    }
    if (argc > 2 && text_equal(argv[1], "help")) {
        static char option[] = "--help";
        memmove(argv + 1, argv + 2, (size_t)(argc - 2) * sizeof *argv);
        argv[argc - 1] = option;
    }
    const char *name = argv[1];
    for (size_t index = 0; index < ARRAY_SIZE(commands); index++)
        if (text_equal(name, commands[index]->name))
            return command_main(commands[index], argc - 1, argv + 1);

    if (text_equal(name, "--help") || text_equal(name, "-h") || text_equal(name, "help"))
        print_help(stdout);
    else if (text_equal(name, "--version"))
        print_version();
    else
        return command_finish(mistake(name));
    return command_finish(NULL);
}
