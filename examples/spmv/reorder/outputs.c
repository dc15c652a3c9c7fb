/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "outputs.h"

#include <err.h>
#include <string.h>
#include <sys/stat.h>

#include "viewer/support/output_file.h"

static struct output_file outputs[PRODUCTS];

static void exit_on(const char *error)
{
    if (error)
        errx(EXIT_ERROR, "%s", error);
}

/* Unlike a trace, a matrix is as readable as the user's other files, or as the one it follows. */
static void set_mode(const struct output_file *output)
{
    mode_t mask = umask(0);
    umask(mask);
    struct stat old;
    fchmod(fileno(output->stream),
           stat(output->path, &old) == 0 ? old.st_mode & ACCESSPERMS : DEFFILEMODE & ~mask);
}

static bool collide(const struct output_file *a, const struct output_file *b)
{
    return a->stream == b->stream || (a->path && b->path && strcmp(a->path, b->path) == 0);
}

void outputs_open(const struct options *options, FILE *files[PRODUCTS])
{
    for (int i = 0; i < PRODUCTS; i++) {
        struct output_file *output = &outputs[i];
        files[i] = NULL;
        if (!options->outputs[i])
            continue;
        exit_on(output_file_open(output, options->outputs[i]));
        files[i] = output->stream;
        if (output->path)
            set_mode(output);
        if (i != PRODUCT_MATRIX && output->path && is_same_file(output->path, options->input))
            errx(EXIT_ERROR, "%s: a permutation would replace the input", output->name);
        for (int k = 0; k < i; k++)
            if (collide(output, &outputs[k]))
                errx(EXIT_ERROR, "%s: named for two outputs", output->name);
    }
}

void outputs_commit(void)
{
    for (int i = 0; i < PRODUCTS; i++)
        if (!output_file_finish(&outputs[i]))
            exit_on(output_file_close(&outputs[i], NULL));
    for (int i = 0; i < PRODUCTS; i++)
        exit_on(output_file_close(&outputs[i], NULL));
}
