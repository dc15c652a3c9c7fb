/* SPDX-License-Identifier: MIT */
#include "runtime/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "runtime/file_identity.h"
#include "runtime/message.h"
#include "runtime/run.h"
#include "runtime/settings.h"

/* Out of the way of the numbers that the program expects to get. */
#define HIGH_DESCRIPTOR 200
#define CREATE_ATTEMPTS 100

static char name[PATH_MAX], absolute_path[PATH_MAX];
static int descriptor = -1;
static struct ear_file_identity identity;
static uint64_t written;

const char *ear_output_name(void)
{
    return name;
}

uint64_t ear_output_size(void)
{
    return written;
}

/* Null outside a parallel job. */
const char *ear_rank(void)
{
    static const char *const variables[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"};
    const char *value = NULL;
    for (size_t index = 0; !value && index < sizeof variables / sizeof *variables; index++)
        value = secure_getenv(variables[index]);
    if (!value && secure_getenv("SLURM_STEP_ID"))
        value = secure_getenv("SLURM_PROCID");
    return value && *value && !value[strspn(value, "0123456789")] ? value : NULL;
}

static bool append(const char *text, size_t length)
{
    size_t used = strlen(name);
    errno = ENAMETOOLONG;
    return snprintf(name + used, sizeof name - used, "%.*s", (int)length, text) <
           (int)(sizeof name - used);
}

static bool append_field(char letter)
{
    char text[HOST_NAME_MAX + 1] = "%";
    if (letter == 'p')
        snprintf(text, sizeof text, "%d", getpid());
    else if (letter == 'r')
        snprintf(text, sizeof text, "%s", ear_rank() ? ear_rank() : "0");
    else if (letter == 'h')
        gethostname(text, sizeof text - 1);
    return append(text, strlen(text));
}

/* Each of `fields` goes in before a final ".ear", after a dot. */
static bool choose_name(const char *pattern, const char *fields)
{
    size_t length = strlen(pattern);
    const char *suffix = length >= 4 && strcmp(pattern + length - 4, ".ear") == 0
                             ? pattern + length - 4
                             : pattern + length;
    bool fits = true;
    name[0] = '\0';
    for (const char *next = pattern; fits && next < suffix; next++)
        fits = *next == '%' ? append_field(*++next) : append(next, 1);
    for (; fits && *fields; fields++)
        fits = append(".", 1) && append_field(*fields);
    return fits && append(suffix, strlen(suffix));
}

static bool is_being_written(void)
{
    int other = open(name, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool is_locked = other >= 0 && flock(other, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (other >= 0)
        close(other);
    return is_locked;
}

static bool move_aside(void)
{
    char older[PATH_MAX + 16];
    struct stat status;
    unsigned number = 0;
    do
        snprintf(older, sizeof older, "%s.%u", name, ++number);
    while (lstat(older, &status) == 0);
    return rename(name, older) == 0 || errno == ENOENT;
}

static void keep(int opened)
{
    descriptor = opened < 0 ? -1 : fcntl(opened, F_DUPFD_CLOEXEC, HIGH_DESCRIPTOR);
    if (descriptor >= 0)
        close(opened);
    else
        descriptor = opened;
    if (descriptor >= 0)
        flock(descriptor, LOCK_EX | LOCK_NB);
}

/* Fails with EBUSY if a live process is writing a file of this name. */
static int create(void)
{
    /* A link, such as /dev/stdout, stays where it is; the file behind it is the older one. */
    struct stat status;
    if (lstat(name, &status) == 0 && S_ISLNK(status.st_mode) && stat(name, &status) == 0 &&
        S_ISREG(status.st_mode) && realpath(name, absolute_path))
        memcpy(name, absolute_path, sizeof name);
    for (int attempt = 0; attempt < CREATE_ATTEMPTS; attempt++) {
        if (stat(name, &status) == 0 && !S_ISREG(status.st_mode))
            return open(name, O_WRONLY | O_CLOEXEC | O_NONBLOCK);
        int created = open(name, O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL | O_APPEND, 0600);
        if (created >= 0 || errno != EEXIST)
            return created;
        if (is_being_written())
            break;
        if (!move_aside())
            return -1;
    }
    errno = EBUSY;
    return -1;
}

bool ear_output_open(void)
{
    const char *pattern = ear_settings.output ? ear_settings.output : "trace.ear";
    bool needs_rank = ear_rank() && !strstr(pattern, "%r") && !strstr(pattern, "%p") &&
                      strncmp(pattern, "/dev/", 5) != 0;
    int opened = choose_name(pattern, needs_rank ? "r" : "") ? create() : -1;
    if (opened < 0 && errno == EBUSY)
        opened = choose_name(pattern, needs_rank ? "rp" : "p") ? create() : -1;
    if (opened < 0) {
        ear_say("not tracing: cannot create %s: %s; set EAR_OUTPUT to another file", name,
                strerror(errno));
        return false;
    }
    keep(opened);
    fcntl(descriptor, F_SETFL, O_APPEND);
    identity = ear_identify_file(descriptor);
    if (!realpath(name, absolute_path))
        absolute_path[0] = '\0';
    return true;
}

static bool fail(void)
{
    static char reason[PATH_MAX + 128];
    if (!reason[0])
        snprintf(reason, sizeof reason, "cannot write %s: %s", name, strerror(errno));
    ear_fail(reason);
    return false;
}

bool ear_output_write(void *unused, const void *bytes, size_t size)
{
    (void)unused;
    if (!ear_is_same_file(descriptor, identity)) {
        keep(open(absolute_path, O_WRONLY | O_CLOEXEC | O_APPEND));
        errno = ESTALE;
        if (!ear_is_same_file(descriptor, identity))
            return fail();
    }
    for (size_t done = 0; done < size;) {
        ssize_t count = write(descriptor, (const char *)bytes + done, size - done);
        if (count < 0)
            return fail();
        done += (size_t)count;
    }
    written += size;
    return true;
}

bool ear_output_close(void)
{
    bool is_closed = !ear_is_same_file(descriptor, identity) || close(descriptor) == 0;
    descriptor = -1;
    return is_closed || fail();
}
