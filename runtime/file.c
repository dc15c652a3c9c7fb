/* SPDX-License-Identifier: MIT */
#include "runtime/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "runtime/clerk.h"
#include "runtime/machine.h"
#include "runtime/trace/checksum.h"
#include "runtime/trace/format.h"

/* A live trace grows every second, but another host's cache can hold that back. */
#define LONGEST_SILENCE_SECONDS 300

struct run_id {
    uint64_t random;
    uint32_t host, process;
};

static uint32_t this_host(void)
{
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host - 1);
    return (uint32_t)ear_checksum(host, strlen(host));
}

static uint64_t random_number(void)
{
    uint64_t number;
    return getrandom(&number, sizeof number, GRND_NONBLOCK) < 0 ? ear_ticks() : number;
}

void ear_make_run_id(uint8_t run_id[16])
{
    memcpy(run_id, &(struct run_id){random_number(), this_host(), (uint32_t)getpid()}, 16);
}

struct own_name {
    char text[64];
};

/* The clerk has descriptors of its own, and /proc/thread-self takes Linux 3.17. */
static struct own_name own_name_of(int descriptor)
{
    struct own_name name;
    snprintf(name.text, sizeof name.text, "/proc/self/task/%ld/fd/%d", syscall(SYS_gettid),
             descriptor);
    return name;
}

void ear_follow_link(int folder, char name[PATH_MAX])
{
    struct stat status;
    if (fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISLNK(status.st_mode) ||
        fstatat(folder, name, &status, 0) != 0 || !S_ISREG(status.st_mode))
        return;
    char target[PATH_MAX] = "";
    int file = ear_clerk_open(folder, name, O_PATH);
    if (readlink(own_name_of(file).text, target, sizeof target - 1) > 0)
        memcpy(name, target, sizeof target);
    close(file);
}

static bool adopt(struct ear_file *file, int folder, int descriptor)
{
    file->descriptor = descriptor;
    file->folder = folder;
    file->size = 0;
    file->identity = descriptor < 0 ? (struct ear_file_identity){0} : ear_identify_file(descriptor);
    return file->identity.is_open;
}

static void choose_temporary(struct ear_file *file, const char *name)
{
    snprintf(file->temporary, sizeof file->temporary, "%.*s.eartrace-%016" PRIx64,
             (int)(basename(name) - name), name, random_number());
}

bool ear_file_draft(struct ear_file *file, int folder, const char *name)
{
    char place[PATH_MAX + 2];
    snprintf(place, sizeof place, "%.*s.", (int)(basename(name) - name), name);
    int opened = ear_clerk_open(folder, place, O_RDWR | O_TMPFILE);
    file->temporary[0] = '\0';
    if (opened >= 0 && access(own_name_of(opened).text, F_OK) != 0) {
        close(opened);
        opened = -1;
    }
    if (opened < 0) {
        choose_temporary(file, name);
        opened = ear_clerk_open(folder, file->temporary, O_RDWR | O_CREAT | O_EXCL);
    }
    if (opened >= 0)
        flock(opened, LOCK_EX | LOCK_NB);
    return adopt(file, folder, opened);
}

/* With no reader, opening a pipe fails at once. */
bool ear_file_open_stream(struct ear_file *file, int folder, const char *name)
{
    file->temporary[0] = '\0';
    return adopt(file, folder, ear_clerk_open(folder, name, O_WRONLY | O_NONBLOCK)) &&
           fcntl(file->descriptor, F_SETFL, O_APPEND) == 0;
}

/* The program can reach the descriptor only where the kernel gave the clerk no table of its own. */
static bool is_still_ours(const struct ear_file *file)
{
    errno = EBADF;
    return ear_is_same_file(file->descriptor, file->identity);
}

bool ear_file_append(struct ear_file *file, const void *bytes, size_t size)
{
    if (!is_still_ours(file))
        return false;
    for (size_t done = 0; done < size;) {
        ssize_t count = write(file->descriptor, (const char *)bytes + done, size - done);
        if (count < 0) {
            int error = errno;
            (void)!ftruncate(file->descriptor, (off_t)file->size);
            errno = error;
            return false;
        }
        done += (size_t)count;
    }
    file->size += size;
    return true;
}

static bool is_unfinished_trace(int other, const struct stat *status, struct run_id *writer)
{
    struct ear_file_header header;
    struct ear_chunk_header last = {0};
    if (pread(other, &header, sizeof header, 0) != sizeof header ||
        memcmp(header.magic, EAR_FILE_MAGIC, sizeof header.magic) != 0)
        return false;
    memcpy(writer, header.run_id, sizeof *writer);
    return pread(other, &last, sizeof last, status->st_size - (off_t)sizeof last) < 0 ||
           last.marker != EAR_CHUNK_MARKER || last.table != EAR_TABLE_END;
}

/* Locks may be missing, or hold only within a host. The draft has the time by the disk's clock. */
static bool is_being_written(const struct ear_file *draft, const char *name)
{
    struct stat status, now;
    struct run_id writer;
    int other = ear_clerk_open(draft->folder, name, O_RDONLY | O_NONBLOCK);
    if (fstatat(draft->folder, name, &status, 0) != 0 || fstat(draft->descriptor, &now) != 0)
        status.st_mtime = now.st_mtime = 0;
    bool is_recent = now.st_mtime - status.st_mtime < LONGEST_SILENCE_SECONDS;
    if (other < 0)
        return errno == EACCES && is_recent;

    bool is_live = flock(other, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (!is_live && is_unfinished_trace(other, &status, &writer))
        is_live = writer.host != this_host()
                      ? is_recent
                      : (pid_t)writer.process > 0 && (pid_t)writer.process != getpid() &&
                            (kill((pid_t)writer.process, 0) == 0 || errno == EPERM);
    close(other);
    return is_live;
}

static bool exists(int folder, const char *name)
{
    struct stat status;
    return fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0;
}

static bool link_unnamed(const struct ear_file *draft, const char *name)
{
    return linkat(AT_FDCWD, own_name_of(draft->descriptor).text, draft->folder, name,
                  AT_SYMLINK_FOLLOW) == 0;
}

/* EEXIST if the name is taken. Of all ways to find that out, a link is sure on most disks. */
static bool take_free_name(struct ear_file *draft, const char *name)
{
    int folder = draft->folder;
    if (!draft->temporary[0])
        return link_unnamed(draft, name);
    fdatasync(draft->descriptor);
    if (linkat(folder, draft->temporary, folder, name, 0) == 0) {
        unlinkat(folder, draft->temporary, 0);
    } else if (errno == EEXIST || exists(folder, name)) {
        errno = EEXIST;
        return false;
    } else if (renameat(folder, draft->temporary, folder, name) != 0) {
        return false;
    }
    draft->temporary[0] = '\0';
    return true;
}

static bool move_aside(int folder, const char *name)
{
    char older[PATH_MAX + 16];
    unsigned number = 0;
    do
        snprintf(older, sizeof older, "%s.%u", name, ++number);
    while (exists(folder, older));
    return renameat(folder, name, folder, older) == 0;
}

/* Of the processes that find one old file, only the one that makes its claim may move it. The
   others would move the new one. A claim that a kill leaves behind binds no later file. */
bool ear_file_publish(struct ear_file *draft, const char *name)
{
    if (take_free_name(draft, name))
        return true;
    if (errno != EEXIST)
        return false;
    int folder = draft->folder, error = EBUSY;
    struct stat old, still;
    char claim[PATH_MAX + 48];
    if (fstatat(folder, name, &old, AT_SYMLINK_NOFOLLOW) == 0 && !is_being_written(draft, name)) {
        snprintf(claim, sizeof claim, "%.*s.eartrace-moving-%ju", (int)(basename(name) - name),
                 name, (uintmax_t)old.st_ino);
        if (mkdirat(folder, claim, 0700) == 0) {
            if (fstatat(folder, name, &still, AT_SYMLINK_NOFOLLOW) == 0 &&
                still.st_ino == old.st_ino)
                error = move_aside(folder, name) && take_free_name(draft, name) ? 0 : errno;
            unlinkat(folder, claim, AT_REMOVEDIR);
        }
    }
    errno = error == EEXIST ? EBUSY : error;
    return error == 0;
}

bool ear_file_replace(struct ear_file *draft, const struct ear_file *old, const char *name)
{
    struct stat status;
    if (fstatat(old->folder, name, &status, 0) != 0 || status.st_ino != old->identity.inode) {
        errno = ESTALE;
        return false;
    }
    if (!draft->temporary[0]) {
        choose_temporary(draft, name);
        if (!link_unnamed(draft, draft->temporary))
            return false;
    }
    if (renameat(draft->folder, draft->temporary, draft->folder, name) != 0)
        return false;
    draft->temporary[0] = '\0';
    return true;
}

bool ear_file_close(struct ear_file *file)
{
    int error = errno;
    if (file->identity.is_open && file->temporary[0])
        unlinkat(file->folder, file->temporary, 0);
    bool is_closed = !is_still_ours(file) || close(file->descriptor) == 0;
    file->identity.is_open = false;
    file->size = 0;
    errno = is_closed ? error : errno;
    return is_closed;
}
