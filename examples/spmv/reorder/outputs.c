/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "outputs.h"

#include <err.h>
#include <libgen.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A pipe or a device has no draft: it is written directly. */
static struct output {
    const char *name;
    char *path, *draft;
    FILE *file;
} outputs[PRODUCTS];

static void remove_drafts(void)
{
    for (int i = 0; i < PRODUCTS; i++)
        if (outputs[i].draft)
            unlink(outputs[i].draft);
}

static void end_on_signal(int number)
{
    remove_drafts();
    signal(number, SIG_DFL);
    raise(number);
}

static void remove_drafts_at_any_end(void)
{
    static const int SIGNALS[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM, SIGXCPU, SIGXFSZ};
    atexit(remove_drafts);
    for (size_t i = 0; i < sizeof SIGNALS / sizeof *SIGNALS; i++)
        if (signal(SIGNALS[i], end_on_signal) == SIG_IGN)
            signal(SIGNALS[i], SIG_IGN);
}

/* One spelling for each file, through any links, whether or not it exists yet. */
static char *resolve(const char *name)
{
    char *path = realpath(name, NULL);
    if (path)
        return path;
    char *copy = xstrdup(name);
    char *folder = realpath(dirname(copy), NULL);
    if (!folder)
        err(EXIT_ERROR, "%s", name);
    path = concat(folder, "/", lbasename(name), NULL);
    free(folder);
    free(copy);
    return path;
}

static mode_t new_file_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return DEFFILEMODE & ~mask;
}

static FILE *open_output(struct output *output)
{
    if (strcmp(output->name, "-") == 0 || strcmp(output->name, "/dev/stdout") == 0)
        return stdout;
    struct stat old;
    bool exists = stat(output->name, &old) == 0;
    if ((exists && !S_ISREG(old.st_mode)) || !*lbasename(output->name))
        return fopen(output->name, "w");
    if (exists && access(output->name, W_OK) != 0)
        return NULL;
    output->path = resolve(output->name);
    output->draft = concat(output->path, ".XXXXXX", NULL);
    int descriptor = mkstemp(output->draft);
    if (descriptor < 0)
        return NULL;
    fchmod(descriptor, exists ? old.st_mode & ACCESSPERMS : new_file_mode());
    return fdopen(descriptor, "w");
}

static bool same_file(const char *path, const char *other)
{
    return path && other && strcmp(path, other) == 0;
}

void outputs_open(const struct options *options, FILE *files[PRODUCTS])
{
    remove_drafts_at_any_end();
    char *input = realpath(options->input, NULL);
    for (int i = 0; i < PRODUCTS; i++) {
        struct output *output = &outputs[i];
        output->name = options->outputs[i];
        files[i] = output->file = output->name ? open_output(output) : NULL;
        if (output->name && !output->file)
            err(EXIT_ERROR, "%s", output->name);
        if (i != PRODUCT_MATRIX && same_file(output->path, input))
            errx(EXIT_ERROR, "%s: a permutation would replace the input", output->name);
        for (int k = 0; k < i && output->file; k++)
            if (same_file(output->path, outputs[k].path) || output->file == outputs[k].file)
                errx(EXIT_ERROR, "%s: named for two outputs", output->name);
    }
    free(input);
}

void outputs_commit(void)
{
    for (struct output *output = outputs; output < outputs + PRODUCTS; output++)
        if (output->file && (ferror(output->file) || fclose(output->file) != 0))
            err(EXIT_ERROR, "%s", output->name);
    /* The matrix goes last: it may replace the input, and must not without its permutations. */
    for (int i = PRODUCTS - 1; i >= 0; i--)
        if (outputs[i].draft && rename(outputs[i].draft, outputs[i].path) != 0)
            err(EXIT_ERROR, "%s", outputs[i].name);
}
