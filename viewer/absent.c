/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Stands in for each part whose libraries the build did not find. A part that is linked takes the
   place of these weak definitions. */
#include <err.h>

#include "viewer/data/csv_file.h"
#include "viewer/html/page.h"
#include "viewer/report/command.h"
#include "viewer/symbols/image.h"

#define STAND_IN __attribute__((weak))

static char *lacks(const char *what, const char *libraries)
{
    return xasprintf("%s needs %s; this earview was built without. Install what is missing, or "
                     "give its prefix as in 'make WITH=DIR', and build again",
                     what, libraries);
}

#define ABSENT_COMMAND(word, libraries)                                                            \
    static char *refuse_##word(int argc, char **argv)                                              \
    {                                                                                              \
        (void)argc, (void)argv;                                                                    \
        return lacks("'" #word "'", libraries);                                                    \
    }                                                                                              \
    STAND_IN const struct command word##_command = {.name = #word,                                 \
                                                    .summary =                                     \
                                                        "Not built: it needs " libraries ".",      \
                                                    .run_family = refuse_##word}

ABSENT_COMMAND(import, "elfutils and libiberty");
ABSENT_COMMAND(db, "SQLite");
ABSENT_COMMAND(model, "GSL, SQLite, Jansson and libcsv");

STAND_IN void html_write(struct trace *trace, const struct filter *filter,
                         const struct selection *selection, FILE *out)
{
    (void)trace, (void)filter, (void)selection, (void)out;
    exit(command_finish(lacks("'export --to html'", "Jansson")));
}

STAND_IN char *csv_file_read(struct dataset *data, const char *path, heading_test *test,
                             const void *wanted)
{
    (void)path, (void)test, (void)wanted;
    *data = (struct dataset){0};
    return lacks("reading a CSV file", "libcsv");
}

STAND_IN struct image *image_open(const char *path, const char *build_id)
{
    (void)path, (void)build_id;
    static char *said;
    if (!said)
        warnx("%s", said = lacks("naming code built without the plugin", "elfutils and libiberty"));
    return NULL;
}

STAND_IN void image_close(struct image *image)
{
    (void)image;
}

STAND_IN struct code_place image_code_at(struct image *image, uint64_t address)
{
    (void)image, (void)address;
    return (struct code_place){0};
}
