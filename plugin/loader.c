/* SPDX-License-Identifier: GPL-3.0-or-later */
/* eartrace.so: opens the passes that were built for the GCC that loads it. It names none of GCC's
   symbols, so it loads in any version, and can say what is missing. */
#include <dlfcn.h>
#include <errno.h>
#include <glob.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PASSES_PREFIX "/eartrace-" EAR_VERSION "/gcc-"
#define PASSES_SUFFIX ".so"

/* The start of GCC's plugin_gcc_version. */
struct gcc_version {
    const char *number;
};

int plugin_is_GPL_compatible;
int plugin_init(void *arguments, struct gcc_version *version);

static void print_versions_built(const char *folder)
{
    char pattern[2 * PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s" PASSES_PREFIX "*" PASSES_SUFFIX, folder);
    glob_t found = {0};
    if (glob(pattern, 0, NULL, &found) != 0)
        fputs("no GCC", stderr);
    for (size_t index = 0; index < found.gl_pathc; index++) {
        const char *number = found.gl_pathv[index] + strlen(folder) + strlen(PASSES_PREFIX);
        fprintf(stderr, "%s%.*s", index ? " and " : "GCC ",
                (int)(strlen(number) - strlen(PASSES_SUFFIX)), number);
    }
    globfree(&found);
}

/* The C compiler that goes with the driver in use: gcc-13 for gfortran-13. */
static void print_c_compiler(void)
{
    const char *driver = getenv("COLLECT_GCC");
    driver = driver ? driver : "gcc";
    const char *slash = strrchr(driver, '/');
    for (const char *const *name = (const char *[]){"g++", "c++", "gfortran", NULL}; *name;
         name++) {
        const char *at = strstr(slash ? slash : driver, *name);
        if (at) {
            fprintf(stderr, "%.*sgcc%s", (int)(at - driver), driver, at + strlen(*name));
            return;
        }
    }
    fputs(driver, stderr);
}

static void print_cure(char *folder)
{
    char objects[2 * PATH_MAX];
    snprintf(objects, sizeof objects, "%s/../obj", folder);
    fputs("eartrace: in its source folder, run: make GCC=", stderr);
    print_c_compiler();
    fprintf(stderr, " %s='%s'\n", access(objects, F_OK) == 0 ? "BUILD" : "install PREFIX",
            dirname(folder));
}

int plugin_init(void *arguments, struct gcc_version *version)
{
    Dl_info self;
    char real[PATH_MAX], path[2 * PATH_MAX];
    if (!dladdr(&plugin_is_GPL_compatible, &self) || !realpath(self.dli_fname, real))
        return 1;
    char *folder = dirname(real);
    snprintf(path, sizeof path, "%s" PASSES_PREFIX "%s" PASSES_SUFFIX, folder, version->number);

    void *passes = dlopen(path, RTLD_NOW);
    if (passes)
        return ((__typeof__(&plugin_init))dlsym(passes, "plugin_init"))(arguments, version);
    /* A link has nothing to instrument, and may run an accelerator's compiler. */
    if (strcmp(program_invocation_short_name, "lto1") == 0)
        return 0;

    if (access(path, F_OK) == 0) {
        fprintf(stderr, "eartrace: built for another GCC %s than this one: %s\n", version->number,
                dlerror());
        fputs("eartrace: give this one a BUILD or PREFIX of its own, with: make GCC=", stderr);
        print_c_compiler();
        fputc('\n', stderr);
        return 1;
    }
    fputs("eartrace: built for ", stderr);
    print_versions_built(folder);
    fprintf(stderr, ", but this is GCC %s\n", version->number);
    print_cure(folder);
    return 1;
}
