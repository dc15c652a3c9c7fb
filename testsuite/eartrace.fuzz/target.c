/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A libFuzzer target. An input that starts as a perf.data file does is imported; any other is taken
   for a trace, mostly with its checksums put right. Either then goes through one of the commands.
 */
#include <err.h>
#include <getopt.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/trace/checksum.h"
#include "viewer/import/import.h"
#include "viewer/report/command.h"

#define MOST_WORDS 12
#define TRACE_PATH "/proc/self/fd/99"
#define TRACE_DESCRIPTOR 99

static const struct {
    const struct command *command;
    const char *words; /* @ stands for the trace */
} uses[] = {
    {&report_command, "report @"},
    {&report_command, "report --by line,region,memory,rank --format json @ @"},
    {&report_command, "report --by address,core,instruction --bins 9 --min-latency 1 @"},
    {&report_command, "report --by time,bucket,level,node,tlb --format csv @"},
    {&report_command, "report --by field,module --buckets default --sort conflicts --loads @"},
    {&report_command, "report --view curve @"},
    {&report_command, "report --view sharing @"},
    {&report_command, "report --view contention @ @"},
    {&report_command, "report --view first-touch --address 4096: @"},
    {&info_command, "info --format json @ @"},
    {&findings_command, "findings @"},
    {&diff_command, "diff --by object,line,region --fail-above accesses=1% @ @"},
    {&diff_command, "diff --format csv @ @"},
    {&merge_command, "merge -o /dev/null @ @"},
    {&merge_command, "merge -o /dev/null --summary-only @"},
    {&export_command, "export --to events @"},
    {&export_command, "export --to callgrind @"},
    {&export_command, "export --to html @"},
};

static bool append(void *context, const void *bytes, size_t size)
{
    (void)context;
    return write(TRACE_DESCRIPTOR, bytes, size) == (ssize_t)size;
}

static void restore_checksums(unsigned char *bytes, size_t size)
{
    struct ear_chunk_header header;
    for (size_t start = sizeof(struct ear_file_header); start + sizeof header <= size;) {
        memcpy(&header, bytes + start, sizeof header);
        size_t data = start + sizeof header + header.columns * sizeof(struct ear_column_header);
        if (header.marker != EAR_CHUNK_MARKER || data + header.data_size > size) {
            start++;
            continue;
        }
        header.data_checksum = ear_checksum(bytes + data, header.data_size);
        memcpy(bytes + start, &header, sizeof header);
        header.checksum = ear_checksum(bytes + start + sizeof header.checksum,
                                       data - start - sizeof header.checksum);
        memcpy(bytes + start, &header, sizeof header);
        start = data + header.data_size;
    }
}

static void write_trace(const uint8_t *bytes, size_t size, bool restored)
{
    if (size >= 8 && memcmp(bytes, "PERFILE2", 8) == 0) {
        struct import_counts counts;
        free(import_perf_data(bytes, size, append, NULL, &counts));
        return;
    }
    unsigned char *copy = xmemdup(bytes, size, size + 1);
    if (restored)
        restore_checksums(copy, size);
    append(NULL, copy, size);
    free(copy);
}

static void run(size_t use)
{
    char *words = xstrdup(uses[use].words), *argv[MOST_WORDS] = {0};
    int argc = 0;
    for (char *rest = words; rest; argc++) {
        argv[argc] = strsep(&rest, " ");
        argv[argc] = *argv[argc] == '@' ? TRACE_PATH : argv[argc];
    }
    optind = 0;
    command_main(uses[use].command, argc, argv);
    free(words);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    int file = memfd_create("trace", 0);
    if (file < 0 || dup2(file, TRACE_DESCRIPTOR) < 0)
        err(EXIT_FAILURE, "cannot make a file");
    close(file);
    uint64_t choice = ear_checksum(bytes, size);
    write_trace(bytes, size, choice >> 60 != 0);
    run(choice % ARRAY_SIZE(uses));
    return 0;
}
