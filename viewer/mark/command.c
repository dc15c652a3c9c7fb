/* SPDX-License-Identifier: GPL-3.0-or-later */
#include <ctype.h>
#include <string.h>

#include "viewer/mark/edit.h"
#include "viewer/report/command.h"
#include "viewer/support/output_file.h"
#include "viewer/support/text.h"

#define USAGE                                                                                      \
    "earview mark [--name NAME] [-o OUT] FILE:FROM-TO\n       earview mark --remove [-o OUT] "     \
    "FILE[:FROM-TO]"

/* Cuts `:FROM-TO` or `:LINE` off the operand. Without either, the range stays. */
static char *take_range(char *operand, struct line_range *range, bool is_needed)
{
    char *colon = strrchr(operand, ':'), *end = NULL;
    if (colon && isdigit((unsigned char)colon[1])) {
        range->from = range->to = strtoul(colon + 1, &end, 10);
        if (end[0] == '-' && isdigit((unsigned char)end[1]))
            range->to = strtoul(end + 1, &end, 10);
    }
    if (end ? *end || range->from == 0 || range->from > range->to : is_needed)
        return xasprintf("expected a file and lines in order, as in app.c:10-20, not '%s'",
                         operand);
    if (end)
        *colon = '\0';
    return NULL;
}

static char *deliver(const struct source *source, const char *output, const char *bytes,
                     size_t size)
{
    if (!output || is_same_file(output, source->path))
        return size == source->size ? NULL : source_replace(source, bytes, size);
    struct output_file file;
    char *error = output_file_open(&file, output);
    if (error)
        return error;
    output_file_write(&file, bytes, size);
    return output_file_close(&file, NULL);
}

static char *edit(const struct source *source, struct line_range range,
                  const struct options *options)
{
    char *problem = options->remove ? NULL : fit_region(source, &range);
    if (problem)
        return reconcat(problem, source->path, ": ", problem, NULL);
    char *bytes = NULL;
    size_t size = 0, removed = 0;
    FILE *out = open_memstream(&bytes, &size);
    if (out && options->remove)
        removed = write_unmarked(source, range, out);
    else if (out)
        write_marked(source, range, options->name, out);
    if (!out || fclose(out) != 0)
        xmalloc_failed(source->size);

    char *error = deliver(source, options->output, bytes, size);
    free(bytes);
    if (error || text_equal(options->output, "-"))
        return error;
    if (options->remove)
        printf("Removed %zu region%s.\n", removed, removed == 1 ? "" : "s");
    else
        printf("Marked lines %zu-%zu; the markers are now lines %zu and %zu.\n", range.from,
               range.to, range.from, range.to + 2);
    return NULL;
}

static char *run_mark(struct options *options)
{
    if (!options->has_operand || options->path_count > 1)
        return xstrdup("expected one FILE:FROM-TO; try --help");
    char *path = xstrdup(options->path);
    struct line_range range = {1, SIZE_MAX};
    struct source source = {0};
    char *error = take_range(path, &range, !options->remove);
    if (!error && options->name)
        error = check_region_name(options->name);
    if (!error)
        error = source_read(&source, path);
    if (!error)
        error = edit(&source, range, options);
    source_free(&source);
    free(path);
    return error;
}

const struct command mark_command = {
    .name = "mark",
    .summary = "Put a region's markers round lines of a source file, or take them out.",
    .usage = USAGE,
    .option_groups = OPTIONS_OUTPUT | OPTIONS_MARK | OPTIONS_MANY_TRACES,
    .run_alone = run_mark,
};
