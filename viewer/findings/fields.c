/* SPDX-License-Identifier: GPL-3.0-or-later */
/* unused-fields: a loop goes through an array of structs for a few of their fields. It goes by the
   fields that the source names, since vector code loads whole structs. */
#include <inttypes.h>

#include "viewer/findings/detector.h"
#include "viewer/support/text.h"

/* Of the bytes that are fetched, at most this share is used. */
#define MOST_USED 0.4
#define LISTED_FIELDS 6

struct usage {
    struct named_field whole;
    field_list fields;    /* by offset, none inside another */
    double used, fetched; /* bytes of each struct */
};

static bool goes_in_order(const struct stream *stream)
{
    const struct pattern *pattern = &stream->pattern;
    const struct source_loop *loop = &stream->loops.inner;
    uint64_t size = stream->place.site->element_size;
    if (!stream->place.site->named_fields || stream->is_interleaved || pattern->footprint <= 0 ||
        pattern->motion == MOTION_SCATTERED)
        return false;
    return (loop->step_kind == STEP_CONSTANT && loop->step == size) || pattern->stride == size;
}

/* Functions that the loop calls can name more. Returns false if one uses it in another way. */
static bool gather_fields(struct usage *usage, const struct survey *survey,
                          const struct stream *stream)
{
    usage->whole = add_named_fields(&usage->fields, stream->place.site);
    FOR_EACH_IN (other, streams_of_object(survey, stream)) {
        bool is_other_loop = other->loops.inner.location && stream->loops.inner.location &&
                             !text_equal(other->loops.inner.location, stream->loops.inner.location);
        if (other == stream || other->phase != stream->phase ||
            other->totals.accesses < stream->totals.accesses / 20 ||
            (is_other_loop && goes_in_order(other)))
            continue;
        struct named_field whole = add_named_fields(&usage->fields, other->place.site);
        free(whole.name);
        if (whole.size != usage->whole.size)
            return false;
    }
    return usage->whole.size > 0;
}

static int by_offset(const void *left, const void *right)
{
    const struct named_field *a = left, *b = right;
    return a->offset != b->offset ? COMPARE(a->offset, b->offset) : COMPARE(b->size, a->size);
}

/* A run of unused bytes saves traffic only as far as it holds whole lines. */
static double skipped(uint64_t gap)
{
    return gap > LINE ? (double)(gap - LINE) : 0;
}

static void measure(struct usage *usage)
{
    LIST_SORT(usage->fields, by_offset);
    struct named_field *fields = usage->fields.items;
    size_t kept = 0;
    uint64_t end = 0;
    usage->fetched = (double)usage->whole.size;
    for (size_t index = 0; index < usage->fields.count; index++) {
        struct named_field field = fields[index];
        if (field.offset + field.size <= end || field.offset + field.size > usage->whole.size) {
            free(field.name);
            continue;
        }
        usage->used += (double)(field.offset + field.size - MAX(field.offset, end));
        usage->fetched -= kept && field.offset > end ? skipped(field.offset - end) : 0;
        end = field.offset + field.size;
        fields[kept++] = field;
    }
    usage->fields.count = kept;
    usage->fetched -= kept ? skipped(usage->whole.size - end + fields[0].offset) : 0;
}

/* `used` is 0 if it is not known. */
static struct usage usage_of(const struct survey *survey, const struct stream *stream)
{
    struct usage usage = {0};
    if (gather_fields(&usage, survey, stream))
        measure(&usage);
    return usage;
}

static void usage_free(struct usage *usage)
{
    free(usage->whole.name);
    field_list_free(&usage->fields);
}

static double unused_cost(const struct survey *survey, const struct stream *stream)
{
    const struct pattern *pattern = &stream->pattern;
    if (!goes_in_order(stream) || pattern->reach < 1.5 * cache_size(&survey->machine, TIER_L2))
        return 0;
    struct usage usage = usage_of(survey, stream);
    double cost = 0;
    if (usage.used > 0 && usage.used <= MOST_USED * usage.fetched) {
        enum tier tier =
            pattern->footprint > stream->phase->last_level_size ? TIER_MEMORY : TIER_L3;
        double lines = stream->totals.accesses *
                       (survey->has_bursts ? pattern->new_lines : MIN(usage.fetched / LINE, 1));
        cost = MAX(lines * tier_line_time[tier], stream_wait(survey, stream)) *
               (1 - usage.used / usage.fetched);
    }
    usage_free(&usage);
    return cost;
}

static char *list_fields(const field_list *fields)
{
    char *text = xstrdup("");
    for (size_t index = 0; index < MIN(fields->count, LISTED_FIELDS); index++)
        text = reconcat(text, text, index ? ", `" : "`", fields->items[index].name, "`", NULL);
    return reconcat(text, text, fields->count > LISTED_FIELDS ? ", ..." : "", NULL);
}

static void describe_unused(struct finding *finding, const struct survey *survey,
                            const struct stream *stream)
{
    struct usage usage = usage_of(survey, stream);
    char *fields = list_fields(&usage.fields);
    bool is_single = usage.fields.count == 1;
    finding->title = xasprintf("Unused fields in %s", data_name(stream));
    finding->evidence = xasprintf(
        "The loop names only %s: %.0f of the %" PRIu64 " bytes of each %s. So %.0f%% of what it "
        "fetches from an array of %s goes unused.",
        fields, usage.used, usage.whole.size,
        text_equal(usage.whole.name, "*") ? "struct" : usage.whole.name,
        100 * (1 - usage.used / usage.fetched),
        stream->place.object->size != NOT_KNOWN &&
                (double)stream->place.object->size > stream->pattern.footprint / 2
            ? SIZE_TEXT(stream->place.object->size)
            : BYTES_TEXT(stream->pattern.footprint));
    finding->advice = xasprintf("move %s out of `%s` into %s.", fields, data_name(stream),
                                is_single ? "an array of its own" : "arrays of their own");
    finding->figures.struct_size = integer_value(VALUE_SIZE, usage.whole.size);
    finding->figures.used_bytes = real_value(VALUE_TRAFFIC, usage.used);
    free(fields);
    usage_free(&usage);
}

void detect_unused_fields(struct findings *findings, struct survey *survey)
{
    find_stream_fault(findings, survey,
                      &(struct stream_fault){"unused-fields", unused_cost, describe_unused});
}
