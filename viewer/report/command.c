/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/report/command.h"

#include <err.h>
#include <errno.h>
#include <locale.h>
#include <string.h>

#include "runtime/spelling.h"
#include "viewer/support/output_file.h"
#include "viewer/support/progress.h"
#include "viewer/support/text.h"

/* Takes over `message`, which may quote a path or an argument. */
static void complain(char *message)
{
    text_sanitize(message, false);
    warnx("%s", message);
    free(message);
}

/* A script whose list of traces has come out empty must not merge some other run's. */
static bool has_default_trace(const struct command *command)
{
    return command->run && !command->trace_count && !(command->option_groups & OPTIONS_MERGE);
}

static char *run_on_trace(const struct command *command, struct options *options)
{
    if (!options->has_operand && !has_default_trace(command))
        return xasprintf("name the traces; usage: %s", command->usage);
    if (command->trace_count &&
        (!options->has_operand || options->path_count != command->trace_count))
        return xasprintf("expected %zu traces; usage: %s", command->trace_count, command->usage);
    for (size_t index = 0; options->output && index < options->path_count; index++)
        if (is_same_file(options->output, options->paths[index]))
            return xasprintf("%s is one of the traces to be read; give -o another name",
                             options->output);
    struct trace trace;
    char *error = trace_open_all(&trace, options->paths, options->path_count);
    if (error)
        return error;
    error = command->run(&trace, options);

    fflush(stdout);
    char *warning = trace_warning(&trace);
    if (warning)
        complain(warning);
    trace_close(&trace);
    return error;
}

void print_version(void)
{
    printf("%s (eartrace) %s\n", program_invocation_short_name, EAR_VERSION);
}

char *command_mistake(const char *parent, const char *typed, const char *names)
{
    if (!typed)
        return xasprintf("expected a command; try '%s --help'", parent);
    const char *bare = typed + strspn(typed, "-");
    struct ear_hint hint = ear_suggest(bare, names, "");
    if (!*hint.text)
        hint = ear_suggest(bare, "help version", "--");
    return xasprintf("unknown command '%s'%s; try '%s --help'", typed, hint.text, parent);
}

int command_finish(char *error)
{
    if (!error && (fflush(stdout) != 0 || ferror(stdout)))
        error = xasprintf("cannot write the output: %s", strerror(errno));
    if (!error)
        return EXIT_SUCCESS;
    complain(error);
    return EXIT_TROUBLE;
}

int command_main(const struct command *command, int argc, char **argv)
{
    /* Characters only: numbers keep their decimal point. */
    setlocale(LC_CTYPE, "");
    progress_begin();
    if (command->run_family)
        return command_finish(command->run_family(argc, argv));
    struct options options;
    char *error = options_parse(&options, command->option_groups, argc, argv);
    if (!error && options.help) {
        printf("Usage: %s\n%s\n%s\nOptions:\n", command->usage, command->summary,
               has_default_trace(command) ? "TRACE is trace.ear if left out.\n" : "");
        options_print_help(command->option_groups, stdout);
    } else if (!error && options.version) {
        print_version();
    } else if (!error) {
        error = command->run ? run_on_trace(command, &options) : command->run_alone(&options);
    }
    filter_clear(&options.filter);
    int status = command_finish(error);
    return status == EXIT_SUCCESS && options.limit_passed ? EXIT_FAILURE : status;
}
