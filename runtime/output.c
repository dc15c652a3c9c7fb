/* SPDX-License-Identifier: MIT */
#include "runtime/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "runtime/clerk.h"
#include "runtime/file.h"
#include "runtime/job.h"
#include "runtime/run.h"
#include "runtime/trace_name.h"

#define END_CHUNK_SIZE sizeof(struct ear_chunk_header)

static char start_path[PATH_MAX];
static _Atomic uint32_t *child_traces; /* shared with them */

/* What has been written is the first `kept` bytes of the trace, and then the overflow. */
static struct {
    int start_folder;
    bool is_stream, is_staged;
    uint64_t limit, kept, overflowed;
    uint8_t run_id[16];
    char name[PATH_MAX];
    struct ear_file trace, overflow, draft;
} output;

struct transfer {
    void *bytes;
    size_t size;
    uint64_t offset;
};

const char *ear_output_name(void)
{
    return output.name;
}

uint64_t ear_output_size(void)
{
    return output.kept + output.overflowed;
}

uint32_t ear_output_child_traces(void)
{
    return child_traces ? *child_traces : 0;
}

bool ear_output_is_open(void)
{
    return output.trace.identity.is_open;
}

void ear_output_prepare(void)
{
    output.kept = output.overflowed = 0;
    output.trace.identity = output.overflow.identity = output.draft.identity =
        (struct ear_file_identity){0};
    output.limit = ear_settings.max_size / ear_job.chosen_ranks;
    if (ear_run.is_child)
        return;
    if (!getcwd(start_path, sizeof start_path))
        start_path[0] = '\0';
    void *page =
        mmap(NULL, sizeof *child_traces, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    child_traces = page == MAP_FAILED ? NULL : page;
}

static bool fail(const char *action, const char *advice)
{
    static char reason[PATH_MAX + 256];
    if (!ear_run.failure)
        snprintf(reason, sizeof reason, "cannot %s %s: %s%s", action, output.name, strerror(errno),
                 advice);
    ear_fail(reason);
    return false;
}

static bool choose_name(unsigned choice)
{
    char name[PATH_MAX];
    bool fits = ear_name_trace(name, choice);
    fits &=
        snprintf(output.name, PATH_MAX, "%s%s%s", output.is_staged ? ear_settings.stage : "",
                 output.is_staged ? "/" : "", output.is_staged ? basename(name) : name) < PATH_MAX;
    if (fits && !ear_output_is_device())
        ear_follow_link(output.start_folder, output.name);
    return fits;
}

static bool open_file(void *unused)
{
    (void)unused;
    struct stat status;
    int folder = output.start_folder =
        ear_clerk_open(AT_FDCWD, ear_run.is_child ? start_path : ".", O_PATH | O_DIRECTORY);
    output.is_staged = false;
    if (!choose_name(0))
        return false;
    output.is_stream = ear_output_is_device() ||
                       (fstatat(folder, output.name, &status, 0) == 0 && !S_ISREG(status.st_mode));
    if (output.is_stream)
        return ear_file_open_stream(&output.trace, folder, output.name);
    output.is_staged = ear_settings.stage;
    return choose_name(0) && ear_file_draft(&output.trace, folder, output.name);
}

static bool publish(void *file)
{
    for (unsigned choice = 0; choice < EAR_NAME_CHOICES && choose_name(choice); choice++) {
        if (ear_file_publish(file, output.name))
            return true;
        if (errno != EBUSY)
            break;
    }
    return false;
}

static bool close_file(void *file)
{
    return ear_file_close(file);
}

bool ear_output_open(struct ear_encoder *encoder)
{
    ear_make_run_id(output.run_id);
    if (ear_clerk_run(open_file, NULL) && ear_encode_file_header(encoder, output.run_id) &&
        (output.is_stream || ear_clerk_run(publish, &output.trace))) {
        if (ear_run.is_child && child_traces)
            ++*child_traces;
        return true;
    }
    fail("create", output.is_staged ? "; set EAR_STAGE to another folder"
                                    : "; set EAR_OUTPUT to another file");
    ear_clerk_run(close_file, &output.trace);
    return false;
}

static bool append(void *argument)
{
    const struct transfer *chunk = argument;
    uint64_t reserve = chunk->size == END_CHUNK_SIZE ? 0 : END_CHUNK_SIZE;
    bool fits = !output.overflowed && output.kept + chunk->size + reserve <= output.limit;
    if (fits || output.is_stream || output.kept + output.overflowed == 0) {
        if (!ear_file_append(&output.trace, chunk->bytes, chunk->size))
            return false;
        output.kept += chunk->size;
        return true;
    }
    if (!output.overflowed && !ear_file_draft(&output.overflow, output.start_folder, output.name))
        return false;
    output.overflowed += chunk->size;
    return ear_file_append(&output.overflow, chunk->bytes, chunk->size);
}

bool ear_output_write(void *unused, const void *bytes, size_t size)
{
    (void)unused;
    return ear_clerk_run(append, &(struct transfer){(void *)bytes, size, 0}) || fail("write", "");
}

/* The last eighth takes what arrives during the rewrite. */
enum ear_fullness ear_output_fullness(void)
{
    if (output.overflowed)
        return EAR_OVERFLOWING;
    return !output.is_stream && output.kept > output.limit - output.limit / 8 ? EAR_NEARLY_FULL
                                                                              : EAR_HAS_ROOM;
}

static bool open_draft(void *unused)
{
    (void)unused;
    return ear_file_draft(&output.draft, output.start_folder, output.name);
}

bool ear_output_begin_draft(struct ear_encoder *draft_encoder)
{
    return (ear_clerk_run(open_draft, NULL) || fail("rewrite", "")) &&
           ear_encode_file_header(draft_encoder, output.run_id);
}

static bool append_to_draft(void *argument)
{
    const struct transfer *chunk = argument;
    return ear_file_append(&output.draft, chunk->bytes, chunk->size);
}

bool ear_output_write_draft(void *unused, const void *bytes, size_t size)
{
    (void)unused;
    return ear_clerk_run(append_to_draft, &(struct transfer){(void *)bytes, size, 0}) ||
           fail("rewrite", "");
}

/* No chunk lies in both files. */
static bool read_back(void *argument)
{
    const struct transfer *wanted = argument;
    bool is_kept = wanted->offset < output.kept;
    errno = EIO;
    return pread((is_kept ? &output.trace : &output.overflow)->descriptor, wanted->bytes,
                 wanted->size,
                 (off_t)(wanted->offset - (is_kept ? 0 : output.kept))) == (ssize_t)wanted->size;
}

bool ear_output_read(uint64_t offset, void *bytes, size_t size)
{
    return ear_clerk_run(read_back, &(struct transfer){bytes, size, offset}) || fail("read", "");
}

static bool adopt_draft(void *unused)
{
    (void)unused;
    bool fits = output.draft.size + END_CHUNK_SIZE <= output.limit;
    if (fits && !ear_file_replace(&output.draft, &output.trace, output.name))
        return false;
    output.kept = fits ? output.draft.size : 0;
    output.overflowed = output.draft.size - output.kept;
    ear_file_close(&output.overflow);
    if (fits)
        ear_file_close(&output.trace);
    *(fits ? &output.trace : &output.overflow) = output.draft;
    output.draft.identity.is_open = false;
    return true;
}

bool ear_output_end_draft(void)
{
    return ear_clerk_run(adopt_draft, NULL) || fail("rewrite", "");
}

/* The staged file goes only when its copy is safe. */
static bool unstage(void *unused)
{
    (void)unused;
    char staged[PATH_MAX];
    memcpy(staged, output.name, sizeof staged);
    output.is_staged = false;
    bool is_moved = choose_name(0) && open_draft(NULL);
    for (off_t done = 0; is_moved && (uint64_t)done < output.trace.size;)
        is_moved = sendfile(output.draft.descriptor, output.trace.descriptor, &done,
                            output.trace.size - (uint64_t)done) > 0;
    is_moved = is_moved && fdatasync(output.draft.descriptor) == 0 && publish(&output.draft);
    if (!is_moved) {
        ear_file_close(&output.draft);
        memcpy(output.name, staged, sizeof staged);
        return fail("move", "; the trace stays there, as EAR_OUTPUT could not be written");
    }
    unlinkat(output.start_folder, staged, 0);
    output.draft.size = output.trace.size;
    ear_file_close(&output.trace);
    output.trace = output.draft;
    output.draft.identity.is_open = false;
    return true;
}

bool ear_output_unstage(void)
{
    return !ear_output_is_open() || !output.is_staged || ear_clerk_run(unstage, NULL);
}

static bool close_all(void *unused)
{
    (void)unused;
    ear_file_close(&output.overflow);
    ear_file_close(&output.draft);
    bool is_moved = !output.is_staged || unstage(NULL);
    return (ear_file_close(&output.trace) || fail("write", "")) && is_moved;
}

bool ear_output_close(void)
{
    return !ear_output_is_open() || ear_clerk_run(close_all, NULL);
}
