/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Builds a program whose accesses are known, and compares what each engine makes of it. */
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "viewer/doctor/checks.h"
#include "viewer/support/progress.h"

#define PAGES 1024
#define CURE                                                                                       \
    "rebuild and reinstall eartrace with this machine's compiler; if it still fails, report it"

__asm__(".pushsection .rodata\nknown_program: .incbin \"viewer/doctor/patient/known.c\"\n"
        ".byte 0\n.popsection");
extern const char known_program[];

struct trial {
    const char *name;
    enum check_kind needs;
    const char *settings[4];
    const char *column;
    unsigned rounds;
    double expected, tolerance;
};

/* The pages' first lines share a set, so in the model every access misses L1. */
static const struct trial trials[] = {
    {"pmu", CHECK_ENGINE, {"EAR_ENGINE=pmu"}, "loads", 100000, 1e5 * PAGES, 0.25},
    {"probe", CHECK_ENGINE, {"EAR_ENGINE=probe", "EAR_PERIOD=1"}, "loads", 16, 16 * PAGES, 0},
    {"probe", CHECK_ENGINE, {"EAR_ENGINE=probe"}, "loads", 10000, 1e4 * PAGES, 0.1},
    {"exact",
     CHECK_ENGINE,
     {"EAR_ENGINE=exact", "EAR_CACHE=L1=32K/8,line=64"},
     "l1_misses",
     16,
     17 * PAGES,
     0},
    {"faults", CHECK_EVENT, {"EAR_EVENT=faults", "EAR_PERIOD=1,0"}, "samples", 16, PAGES, 0},
};

struct workshop {
    char *source, *program, *trace, *output;
};

/* Both of its outputs go to the workshop's file. */
static bool run(const struct workshop *shop, const char *const *words, const char *const *variables)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, shop->output,
                                     O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    pid_t child = 0;
    int status = 1;
    bool has_run = posix_spawnp(&child, words[0], &actions, NULL, (char *const *)words,
                                (char *const *)variables) == 0 &&
                   waitpid(child, &status, 0) == child;
    posix_spawn_file_actions_destroy(&actions);
    return has_run && status == 0;
}

static void read_output(const struct workshop *shop, char *text, size_t size)
{
    FILE *output = fopen(shop->output, "re");
    text[output ? fread(text, 1, size - 1, output) : 0] = '\0';
    if (output)
        fclose(output);
}

static void add_failure(check_list *checks, const struct workshop *shop, const char *name,
                        const char *cure, const char *what)
{
    char line[256];
    read_output(shop, line, sizeof line);
    line[strcspn(line, "\n")] = '\0';
    add_check(checks, CHECK_SELF_TEST, name, cure, "%s%s%s", what, *line ? ": " : "", line);
}

static bool build(const struct workshop *shop)
{
    FILE *source = fopen(shop->source, "we");
    if (!source || (fputs(known_program, source) < 0) + fclose(source) != 0)
        return false;
    char *plugin = library_path("eartrace.so");
    plugin = reconcat(plugin, "-fplugin=", plugin, NULL);
    bool is_built =
        run(shop, (const char *[]){EAR_GCC, "-O2", plugin, shop->source, "-o", shop->program, NULL},
            (const char *const *)environ);
    free(plugin);
    return is_built;
}

/* The user's own choices of what to record are left out. */
static bool record(const struct workshop *shop, const struct trial *trial)
{
    LIST(const char *) variables = {0};
    for (char **variable = environ; *variable; variable++)
        if (strncmp(*variable, "EAR_", strlen("EAR_")) != 0 ||
            strncmp(*variable, "EAR_SYSFS=", strlen("EAR_SYSFS=")) == 0)
            LIST_ADD(variables, *variable);
    for (const char *const *setting = trial->settings; *setting; setting++)
        LIST_ADD(variables, *setting);
    char *output = concat("EAR_OUTPUT=", shop->trace, NULL), *pages = xasprintf("%d", PAGES),
         *rounds = xasprintf("%u", trial->rounds);
    LIST_ADD(variables, output);
    LIST_ADD(variables, NULL);
    bool has_run = run(shop, (const char *[]){shop->program, pages, rounds, NULL}, variables.items);
    free(variables.items);
    free(output);
    free(pages);
    free(rounds);
    return has_run && access(shop->trace, R_OK) == 0;
}

/* Through the report that users see. NAN if it has no such figure. */
static double reported(const struct workshop *shop, const char *column)
{
    run(shop,
        (const char *[]){"/proc/self/exe", "report", "--format=json", "--object=pages", shop->trace,
                         NULL},
        (const char *const *)environ);
    char report[4096], key[64], *end = NULL;
    read_output(shop, report, sizeof report);
    int length = snprintf(key, sizeof key, "\"%s\":", column);
    const char *found = strstr(report, key);
    double value = found ? strtod(found + length, &end) : NAN;
    return found && end > found + length ? value : NAN;
}

static void run_trial(check_list *checks, const struct workshop *shop, const struct trial *trial)
{
    progress_tell("testing the engines", PROGRESS_UNKNOWN);
    if (!record(shop, trial)) {
        add_failure(checks, shop, trial->name, CURE, "the test program was not recorded");
        return;
    }
    double value = reported(shop, trial->column);
    bool is_right = fabs(value - trial->expected) <= trial->tolerance * trial->expected;
    char *margin =
        trial->tolerance > 0 ? xasprintf(" within %.0f%%", 100 * trial->tolerance) : NULL;
    add_check(checks, CHECK_SELF_TEST, trial->name, is_right ? NULL : CURE,
              "%s: %.0f, expected %.0f%s", trial->column, isnan(value) ? 0 : value, trial->expected,
              margin ? margin : "");
    free(margin);
    unlink(shop->trace);
}

void run_self_tests(check_list *checks)
{
    const char *parent = getenv("TMPDIR");
    char *folder = concat(parent && *parent ? parent : P_tmpdir, "/earview-XXXXXX", NULL);
    if (!mkdtemp(folder)) {
        add_check(checks, CHECK_SELF_TEST, "plugin", "set TMPDIR", "cannot make %s: %s", folder,
                  strerror(errno));
        free(folder);
        return;
    }
    struct workshop shop = {concat(folder, "/known.c", NULL), concat(folder, "/known", NULL),
                            concat(folder, "/trace.ear", NULL), concat(folder, "/output", NULL)};
    bool is_built = build(&shop);
    if (is_built)
        add_check(checks, CHECK_SELF_TEST, "plugin", NULL, "%s compiles with it", EAR_GCC);
    else
        add_failure(checks, &shop, "plugin",
                    "put the " EAR_GCC " that eartrace was built for in PATH",
                    "cannot compile the test program");
    for (size_t index = 0; is_built && index < ARRAY_SIZE(trials); index++)
        if (check_works(checks, trials[index].needs, trials[index].name))
            run_trial(checks, &shop, &trials[index]);

    char *files[] = {shop.source, shop.program, shop.trace, shop.output, folder};
    for (size_t index = 0; index < ARRAY_SIZE(files); index++) {
        remove(files[index]);
        free(files[index]);
    }
}
