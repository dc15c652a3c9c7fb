/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/trace/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/trace/checksum.h"
#include "viewer/support/workers.h"

#define BLOCK_SIZE (1u << 16)
#define BYTES_WORTH_A_TASK (1u << 20)

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "headers are read as they lie");

struct chunk_headers {
    struct ear_chunk_header chunk;
    struct ear_column_header columns[EAR_MAX_COLUMNS];
};

bool read_at(int descriptor, uint64_t offset, void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count =
            pread(descriptor, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (count > 0)
            done += (size_t)count;
        else if (count == 0 || errno != EINTR)
            return false;
    }
    return true;
}

static char *read_file_header(struct trace_file *file)
{
    struct ear_file_header *header = &file->header;
    if (file->size == 0)
        return xstrdup("the file is empty");
    if (!read_at(file->descriptor, 0, header, MIN(file->size, sizeof *header)))
        return xstrdup("the file cannot be read");
    if (memcmp(header->magic, EAR_FILE_MAGIC, MIN(file->size, sizeof header->magic)) != 0)
        return xstrdup(memcmp(header->magic, "PERFILE2", sizeof header->magic) == 0
                           ? "not an eartrace trace, but perf's; earview import converts it"
                           : "not an eartrace trace");
    if (file->size < sizeof *header)
        return xstrdup("the trace is cut short inside its header");

    bool intact =
        header->checksum == ear_checksum(header, offsetof(struct ear_file_header, checksum));
    if (header->version > EAR_FORMAT_VERSION)
        return xasprintf("the trace has format version %u, newer than this viewer's %d%s",
                         header->version, EAR_FORMAT_VERSION,
                         intact ? "" : " (or its header is damaged)");
    if (!intact || header->header_size < sizeof *header || header->header_size > file->size) {
        /* The chunks do not depend on it. */
        file->damaged_bytes = header->header_size = sizeof *header;
    }
    return NULL;
}

/* NULL unless intact headers start at `offset`. The data is not looked at. */
static struct chunk *read_chunk_headers(struct trace_file *file, uint64_t offset)
{
    struct chunk_headers headers;
    const struct ear_chunk_header *header = &headers.chunk;
    if (!read_at(file->descriptor, offset, &headers.chunk, sizeof *header) ||
        header->marker != EAR_CHUNK_MARKER || header->columns > EAR_MAX_COLUMNS ||
        header->rows > EAR_MAX_ROWS)
        return NULL;

    size_t columns_size = header->columns * sizeof *headers.columns;
    size_t size = sizeof *header + columns_size;
    if (!read_at(file->descriptor, offset + sizeof *header, headers.columns, columns_size) ||
        header->checksum != ear_checksum((const char *)&headers + sizeof header->checksum,
                                         size - sizeof header->checksum))
        return NULL;

    struct chunk *chunk = xmalloc(sizeof *chunk + columns_size);
    *chunk = (struct chunk){.file = file,
                            .start = offset,
                            .data_start = offset + size,
                            .end = offset + size + header->data_size,
                            .header = *header};
    memcpy(chunk->columns, headers.columns, columns_size);
    return chunk;
}

static bool data_is_intact(const struct trace_file *file, const struct chunk *chunk)
{
    unsigned char block[BLOCK_SIZE];
    struct ear_hasher hasher = ear_hash_begin(0);
    for (uint64_t offset = chunk->data_start;; offset += sizeof block) {
        size_t size = MIN(chunk->end - offset, sizeof block);
        if (!read_at(file->descriptor, offset, block, size))
            return false;
        if (offset + size == chunk->end)
            return ear_hash_end(hasher, block, size) == chunk->header.data_checksum;
        ear_hash_add(&hasher, block, size);
    }
}

/* The first offset from `offset` on at which a chunk might start, or the file's size. */
static uint64_t find_marker(const struct trace_file *file, uint64_t offset)
{
    const uint32_t marker = EAR_CHUNK_MARKER;
    const size_t lead = offsetof(struct ear_chunk_header, marker);
    char window[1024];
    while (offset + sizeof(struct ear_chunk_header) <= file->size) {
        size_t size = MIN(file->size - offset - lead, sizeof window);
        if (!read_at(file->descriptor, offset + lead, window, size))
            break;
        const char *found = memmem(window, size, &marker, sizeof marker);
        if (found)
            return offset + (uint64_t)(found - window);
        offset += size - (sizeof marker - 1);
    }
    return file->size;
}

struct verification {
    const struct trace_file *file;
    atomic_size_t next;
};

static void verify_chunks(void *context, size_t worker)
{
    (void)worker;
    struct verification *verification = context;
    const chunk_list *chunks = &verification->file->chunks;
    for (size_t index; (index = verification->next++) < chunks->count;)
        chunks->items[index]->unreadable =
            !data_is_intact(verification->file, chunks->items[index]);
}

/* Takes the chunks before the first damage, on all cores. Returns where they end. */
static uint64_t index_intact_start(struct trace_file *file)
{
    uint64_t offset = file->header.header_size;
    struct chunk *chunk = NULL;
    for (; (chunk = read_chunk_headers(file, offset)) && chunk->end <= file->size;
         offset = chunk->end)
        LIST_ADD(file->chunks, chunk);
    free(chunk);
    workers_run(workers_for(offset / BYTES_WORTH_A_TASK), verify_chunks,
                &(struct verification){.file = file});

    size_t intact = 0;
    while (intact < file->chunks.count && !file->chunks.items[intact]->unreadable)
        intact++;
    while (file->chunks.count > intact) {
        chunk = file->chunks.items[--file->chunks.count];
        offset = chunk->start;
        free(chunk);
    }
    return offset;
}

static void index_chunks(struct trace_file *file)
{
    uint64_t hashed_in_vain = 0;
    for (uint64_t offset = index_intact_start(file); offset < file->size;) {
        struct chunk *chunk = read_chunk_headers(file, offset);
        bool fits = chunk && chunk->end <= file->size;
        if (fits && data_is_intact(file, chunk)) {
            LIST_ADD(file->chunks, chunk);
            offset = chunk->end;
            continue;
        }
        /* If bytes went missing, whole chunks start inside the bad one. Searching there without
           a limit would take quadratic time on a file made of nested headers. */
        hashed_in_vain += fits ? chunk->header.data_size : 0;
        uint64_t next =
            fits && hashed_in_vain > 2 * file->size ? chunk->end : find_marker(file, offset + 1);
        file->damaged_bytes += next - offset;
        offset = next;
        free(chunk);
    }
}

/* O_NONBLOCK, or a pipe with no writer would hang us. */
#define OPEN_FLAGS (O_RDONLY | O_CLOEXEC | O_NONBLOCK)

char *trace_file_open(struct trace_file *file, const char *path)
{
    *file = (struct trace_file){.path = path, .descriptor = open(path, OPEN_FLAGS)};
    struct stat status;
    if (file->descriptor < 0 || fstat(file->descriptor, &status) != 0)
        return xstrdup(strerror(errno));
    if (!S_ISREG(status.st_mode))
        return xstrdup(S_ISDIR(status.st_mode) ? strerror(EISDIR) : "not a regular file");
    file->size = (uint64_t)status.st_size;
    file->device = status.st_dev;
    file->inode = status.st_ino;

    char *error = read_file_header(file);
    if (!error)
        index_chunks(file);
    return error;
}

void trace_file_close(struct trace_file *file)
{
    for (size_t index = 0; index < file->chunks.count; index++)
        free(file->chunks.items[index]);
    free(file->chunks.items);
    free(file->sites.items);
    free(file->objects.items);
    free(file->regions.items);
    free(file->processes.items);
    trace_file_release(file);
}

void trace_file_release(struct trace_file *file)
{
    if (file->descriptor >= 0)
        close(file->descriptor);
    file->descriptor = -1;
}

int trace_file_reopen(const struct trace_file *file)
{
    int descriptor = open(file->path, OPEN_FLAGS);
    struct stat status;
    if (descriptor < 0 || (fstat(descriptor, &status) == 0 && status.st_dev == file->device &&
                           status.st_ino == file->inode))
        return descriptor;
    close(descriptor);
    return -1;
}

bool trace_file_has_end(const struct trace_file *file)
{
    size_t count = file->chunks.count;
    return count > 0 && file->chunks.items[count - 1]->header.table == EAR_TABLE_END;
}

void chunk_reject(struct chunk *chunk)
{
    if (!chunk->unreadable)
        chunk->file->damaged_bytes += chunk->end - chunk->start;
    chunk->unreadable = true;
}

const struct ear_column_header *chunk_column(const struct chunk *chunk, enum ear_column_id id)
{
    for (size_t index = 0; index < chunk->header.columns; index++)
        if (chunk->columns[index].id == id)
            return &chunk->columns[index];
    return NULL;
}

const renumbering *chunk_renumbering(const struct chunk *chunk, enum ear_column_id id)
{
    const struct trace_file *file = chunk->file;
    if (!file->renumbered)
        return NULL;
    if (id == EAR_COLUMN_SITE || id == EAR_COLUMN_OBJECT)
        return id == EAR_COLUMN_SITE ? &file->sites : &file->objects;
    if (id == EAR_COLUMN_REGION || id == EAR_COLUMN_PROCESS)
        return id == EAR_COLUMN_REGION ? &file->regions : &file->processes;
    return NULL;
}
