/* SPDX-License-Identifier: GPL-3.0-or-later */
/* earview import: a perf.data file as a trace. */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "viewer/import/import.h"
#include "viewer/report/command.h"
#include "viewer/support/output_file.h"

static void say_outcome(const struct import_counts *counts)
{
    if (counts->is_cut)
        warnx("the recording is cut short or damaged; imported what is whole");
    if (counts->damaged)
        warnx("left out %" PRIu64 " damaged samples", counts->damaged);
    if (counts->without_address)
        warnx("left out %" PRIu64 " samples that have no data address", counts->without_address);
    warnx("imported %" PRIu64 " samples; perf had lost %" PRIu64, counts->samples, counts->lost);
}

static char *write_trace(const char *output_path, const char *path, const void *bytes, size_t size)
{
    struct output_file output;
    char *error = output_file_open(&output, output_path);
    if (error)
        return error;
    struct import_counts counts;
    error = import_perf_data(bytes, size, output_file_write, &output, &counts);
    error = output_file_close(&output, error ? reconcat(error, path, ": ", error, NULL) : NULL);
    if (!error)
        say_outcome(&counts);
    return error;
}

static char *import_file(const char *output_path, const char *path, int file)
{
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0)
        return xasprintf("%s: %s", path, strerror(errno));
    if (!S_ISREG(status.st_mode) || status.st_size == 0)
        return xasprintf("%s: not a perf.data file: it is %s", path,
                         S_ISREG(status.st_mode) ? "empty" : "a folder, a pipe or a device");
    if (is_same_file(output_path, path))
        return xasprintf("%s is the file to be imported; give -o another name", output_path);

    size_t size = (size_t)status.st_size;
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    if (bytes == MAP_FAILED)
        return xasprintf("%s: %s", path, strerror(errno));
    char *error = write_trace(output_path, path, bytes, size);
    munmap(bytes, size);
    return error;
}

static char *run_import(struct options *options)
{
    const char *path = options->has_operand ? options->path : "perf.data";
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    char *error = import_file(options->output ? options->output : "trace.ear", path, file);
    if (file >= 0)
        close(file);
    return error;
}

const struct command import_command = {
    .name = "import",
    .summary = "Turn a file from 'perf mem record' or 'perf record -d' into a trace.",
    .usage = "earview import [-o OUT] [perf.data]",
    .option_groups = OPTIONS_OUTPUT,
    .run_alone = run_import,
};
