/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/trace/trace.h"

#include <inttypes.h>

static void index_segments(struct trace *trace)
{
    for (size_t index = 0; index < trace->file.chunks.count; index++) {
        struct chunk *chunk = trace->file.chunks.items[index];
        trace->ended = chunk->header.table == EAR_TABLE_END;
        if (chunk->header.table == EAR_TABLE_SAMPLES) {
            LIST_ADD(trace->segments, (struct segment){.samples = chunk});
            trace->samples += chunk->header.rows;
        } else if (chunk->header.table == EAR_TABLE_SUMS && trace->segments.count > 0) {
            /* Sums that outlived their samples are dropped, so that all queries agree. */
            struct segment *last = &trace->segments.items[trace->segments.count - 1];
            if (last->samples->end == chunk->start)
                last->sums = chunk;
        }
    }
}

char *trace_open(struct trace *trace, const char *path)
{
    *trace = (struct trace){.path = path};
    char *cause = trace_file_open(&trace->file, path);
    if (cause) {
        trace_file_close(&trace->file);
        return reconcat(cause, path, ": ", cause, NULL);
    }
    trace->decoder = decoder_new(&trace->file);
    catalog_load(&trace->catalog, &trace->file, trace->decoder);
    index_segments(trace);
    return NULL;
}

void trace_close(struct trace *trace)
{
    free(trace->segments.items);
    catalog_free(&trace->catalog);
    decoder_free(trace->decoder);
    trace_file_close(&trace->file);
}

bool trace_is_complete(const struct trace *trace)
{
    return trace->ended && trace->file.damaged_bytes == 0;
}

char *trace_warning(const struct trace *trace)
{
    if (trace_is_complete(trace))
        return NULL;
    if (trace->file.damaged_bytes == 0)
        return xstrdup("the trace is incomplete: the run was cut short or is still going");
    return xasprintf("the trace is %s: skipped %" PRIu64 " bytes, showing what is whole",
                     trace->ended ? "damaged" : "incomplete (cut or damaged)",
                     trace->file.damaged_bytes);
}
