/* SPDX-License-Identifier: GPL-3.0-or-later */
/* false-sharing and true-sharing: lines that pass from core to core. It goes by addresses and
   epochs, so it finds the same on one core as on many. */
#include <inttypes.h>

#include "viewer/findings/arithmetic.h"
#include "viewer/findings/detector.h"
#include "viewer/findings/interleaving.h"
#include "viewer/findings/lines.h"
#include "viewer/support/text.h"
#include "viewer/query/line_bytes.h"

/* With fewer contended accesses in an epoch, a line is the edge of a chunk, or a reduction's. */
#define FEWEST_IN_EPOCH 48
/* Of a stream's accesses, the share that must be contended. An edge has less. */
#define CONTENDED_SHARE 0.25
/* A core that has won a line makes about this many plain accesses before it loses it. */
#define ACCESSES_PER_TRANSFER 4
/* When the cost is not measured, at most this share of the time is put down to it. */
#define MOST_ASSUMED 0.6

/* One stream's contention of one kind. */
struct contest {
    double accesses;
    size_t lines;
    uint64_t last_line;
    uint64_t run; /* of interleaved elements; 0: it is in `lines` */
    /* Of its busiest line: */
    double most;
    uint64_t address;
    size_t threads;
    const struct stream *writer, *rival; /* the busiest that writes, and that on another thread */
};

struct contests {
    struct survey *survey;
    struct contest *of_kind[2]; /* in step with the streams; false sharing, then true */
};

struct line_summary {
    struct line_bytes bytes;
    size_t threads;
    double accesses;
    double contended; /* as many of the accesses as can follow a transfer */
    const struct line_use *writer, *rival;
};

static struct line_summary summarize(const struct contended_line *line)
{
    struct line_summary summary = {0};
    double stores = 0, most = 0;
    const struct line_use *uses = line->uses.items;
    for (size_t first = 0, end = 0; first < line->uses.count; first = end, summary.threads++) {
        double own = 0;
        for (; end < line->uses.count && uses[end].thread == uses[first].thread; end++) {
            line_bytes_add(&summary.bytes, uses[end].thread, uses[end].bytes, uses[end].is_store);
            own += uses[end].accesses;
            stores += uses[end].is_store ? uses[end].accesses : 0;
            if (uses[end].is_store &&
                (!summary.writer || uses[end].accesses > summary.writer->accesses))
                summary.writer = &uses[end];
        }
        summary.accesses += own;
        most = MAX(most, own);
    }
    summary.contended =
        MIN(summary.accesses,
            ACCESSES_PER_TRANSFER * MIN(summary.accesses - most, stores * (double)summary.threads));
    for (size_t index = 0; summary.writer && index < line->uses.count; index++)
        if (uses[index].thread != summary.writer->thread &&
            (!summary.rival || uses[index].accesses > summary.rival->accesses))
            summary.rival = &uses[index];
    return summary;
}

/* Whether its threads all range over the same memory. */
static bool is_common(const struct stream *stream)
{
    const struct pattern *pattern = &stream->pattern;
    return pattern->footprint > 4 * LINE && pattern->reach > 0.75 * pattern->footprint;
}

/* Tasks that work through a block in turn hand each of its lines over once. */
static bool is_sweep(const struct stream *stream)
{
    const struct pattern *pattern = &stream->pattern;
    return !stream_has_flag(stream, EAR_SITE_ATOMIC) && pattern->stride > 0 &&
           pattern->reach > 16 * LINE;
}

static void take_line(void *context, const struct contended_line *line)
{
    struct contests *contests = context;
    struct line_summary summary = summarize(line);
    if (!summary.rival ||
        summary.contended < FEWEST_IN_EPOCH * line->epochs * (double)summary.threads)
        return;
    for (size_t index = 0; index < line->uses.count; index++) {
        const struct line_use *use = &line->uses.items[index];
        bool is_true =
            use->bytes & truly_shared(&summary.bytes) || (line->is_thin && is_common(use->stream));
        /* If all that is written is truly shared, that is the one thing to fix. */
        if (!is_true && !(summary.bytes.written & ~truly_shared(&summary.bytes)))
            continue;
        if (is_true && is_sweep(use->stream))
            continue;
        struct contest *contest =
            &contests->of_kind[is_true][use->stream - contests->survey->streams.items];
        contest->accesses += use->accesses * summary.contended / summary.accesses;
        contest->lines += contest->lines == 0 || contest->last_line != line->address;
        contest->last_line = line->address;
        if (summary.contended > contest->most) {
            contest->most = summary.contended;
            contest->address = line->address;
            contest->threads = summary.threads;
            contest->writer = summary.writer->stream;
            contest->rival = summary.rival->stream;
        }
    }
}

static void take_interleaving(struct contests *contests)
{
    struct survey *survey = contests->survey;
    FOR_EACH_STREAM (stream, survey) {
        uint64_t run = interleaved_run(stream);
        stream->is_interleaved = run > 0;
        if (run && stream->totals.stores > 0)
            contests->of_kind[false][stream - survey->streams.items] =
                (struct contest){.accesses = stream->totals.accesses,
                                 .run = run,
                                 .address = NOT_KNOWN,
                                 .threads = stream->parts.count,
                                 .writer = stream,
                                 .rival = stream};
    }
}

static double contest_cost(const struct survey *survey, const struct stream *stream,
                           const struct contest *contest)
{
    double accesses = MIN(contest->accesses, stream->totals.accesses);
    double share = accesses / MAX(stream->totals.accesses, 1);
    if (share < CONTENDED_SHARE)
        return 0;
    double transfers =
        accesses / (stream_has_flag(stream, EAR_SITE_ATOMIC) ? 1 : ACCESSES_PER_TRANSFER);
    double assumed = contest->run ? contest->accesses * stream->pattern.size /
                                        (double)contest->run * tier_line_time[TIER_MEMORY]
                                  : transfers * LINE_TRANSFER_NS;
    return MAX(assumed, stream_wait(survey, stream) * share);
}

static char *describe_meeting(const struct contest *contest, bool is_true)
{
    const struct stream *writer = contest->writer, *rival = contest->rival;
    if (contest->run)
        return xasprintf("%lu threads write `%s` in turns of %" PRIu64
                         " bytes, so each of its lines passes between them.",
                         contest->threads, writer->expression, contest->run);
    char *lines =
        contest->lines > 1 ? xasprintf("%lu or more lines", contest->lines) : xstrdup("one line");
    char *text =
        text_equal(writer->expression, rival->expression)
            ? xasprintf("Within an epoch, %lu threads write `%s`, in %s bytes of %s.",
                        contest->threads, writer->expression, is_true ? "the same" : "separate",
                        lines)
            : xasprintf(
                  "Within an epoch, one thread writes `%s` (%s) while another uses `%s` (%s), "
                  "in %s bytes of %s.",
                  writer->expression, location_of(writer), rival->expression, location_of(rival),
                  is_true ? "the same" : "separate", lines);
    free(lines);
    return text;
}

static char *advise_on_false_sharing(const struct contest *contest)
{
    const struct stream *writer = contest->writer, *rival = contest->rival;
    const char *loop = writer->loops.shared.location;
    if (contest->run && loop)
        return xasprintf(
            "give each thread whole lines of `%s`: use schedule(static), or far larger "
            "chunks, in the loop at %s.",
            data_name(writer), loop);
    if (contest->run)
        return xasprintf("give each thread a contiguous part of `%s`.", data_name(writer));
    if (text_equal(writer->expression, rival->expression))
        return xasprintf("pad each thread's `%s` to its own %u-byte line, or count in a local "
                         "variable and store it once.",
                         writer->expression, LINE);
    return xasprintf("pad `%s` to its own line, with _Alignas(%u) on it and on `%s`.",
                     writer->expression, LINE, rival->expression);
}

static char *advise_on_true_sharing(const struct contest *contest)
{
    const struct stream *writer = contest->writer, *rival = contest->rival;
    if (writer->parts.count == 1 && writer != rival)
        return xasprintf("write `%s` less often, or let the other threads read a copy of it.",
                         writer->expression);
    return xasprintf(
        "let each thread update a private copy of `%s`, and combine them at the end, as "
        "a reduction clause does.",
        contest->lines > 1 ? data_name(writer) : writer->expression);
}

static char *describe_cost(struct finding *finding, const struct survey *survey,
                           const struct stream *stream, const struct contest *contest)
{
    if (survey->is_modelled)
        return xstrdup("");
    const struct stream *parties[] = {stream, contest->writer, contest->rival};
    FOR_EACH_IN (other, streams_of_object(survey, stream))
        if (other->place.site->line == stream->place.site->line &&
            stream_latency(survey, other) > stream_latency(survey, parties[0]))
            parties[0] = other;
    for (size_t index = 0; index < ARRAY_SIZE(parties); index++)
        if (stream_latency(survey, parties[index]) > tier_latency[TIER_L2])
            return describe_latency(finding, survey, parties[index]);
    return xstrdup(
        " The samples do not show the delay, so the loss is the usual one for threads that "
        "run at once on separate cores.");
}

static void describe(struct finding *finding, const struct survey *survey,
                     const struct stream *stream, const struct contest *contest, double accesses)
{
    bool is_true = text_equal(finding->kind, "true-sharing");
    char *meeting = describe_meeting(contest, is_true);
    char *latency = describe_cost(finding, survey, stream, contest);
    bool is_member = stream->place.site->field && contest->lines == 1;
    finding->view = contest->run ? SHOW_ADDRESSES : SHOW_CACHE_LINE;
    finding->place.address = contest->address;
    finding->title = xasprintf("%s sharing in %s", is_true ? "True" : "False",
                               is_member ? stream->expression : data_name(stream));
    finding->evidence = xasprintf("%s That is %s accesses (estimated).%s", meeting,
                                  ESTIMATE_TEXT(accesses), latency);
    finding->advice = is_true ? advise_on_true_sharing(contest) : advise_on_false_sharing(contest);
    finding->figures.accesses = real_value(VALUE_ESTIMATE, accesses);
    finding->figures.address = integer_value(VALUE_ADDRESS, contest->address);
    free(latency);
    free(meeting);
}

static void report_object(struct findings *findings, const struct survey *survey,
                          struct streams object, const struct contest *contests, const char *kind)
{
    double total = 0, accesses = 0;
    FOR_EACH_IN (stream, object)
        total += contest_cost(survey, stream, &contests[stream - survey->streams.items]);
    struct suspects suspects = {0};
    FOR_EACH_IN (stream, object) {
        const struct contest *contest = &contests[stream - survey->streams.items];
        double cost = contest_cost(survey, stream, contest);
        if (cost <= 0)
            continue;
        accesses += MIN(contest->accesses, stream->totals.accesses);
        cost = MAX(cost * MIN(MOST_ASSUMED * stream->phase->work / total, 1),
                   MIN(cost, stream_wait(survey, stream)));
        suspects_add(&suspects, survey, stream, cost);
    }
    if (!suspects.leader)
        return;
    /* The fix goes where the line is written. */
    const struct contest *contest = &contests[suspects.leader - survey->streams.items];
    if (contest->writer >= object.first && contest->writer < object.end)
        suspects.leader = object.first + (contest->writer - object.first);
    const struct stream *leader = suspects.leader;
    struct finding *finding = suspects_report(&suspects, findings, survey, kind, false);
    if (finding)
        describe(finding, survey, leader, contest, accesses);
}

/* The model knows nothing of lines that pass between cores. */
static void add_to_model(const struct contests *contests)
{
    struct survey *survey = contests->survey;
    FOR_EACH_STREAM (stream, survey) {
        for (int is_true = 0; is_true < 2; is_true++) {
            double cost = contest_cost(survey, stream,
                                       &contests->of_kind[is_true][stream - survey->streams.items]);
            stream->phase->transfers += cost;
            lengthen_phase(survey, stream->phase, cost);
        }
    }
}

void detect_sharing(struct findings *findings, struct survey *survey)
{
    struct contests contests = {.survey = survey};
    for (int is_true = 0; is_true < 2; is_true++)
        contests.of_kind[is_true] = xcalloc(survey->streams.count + 1, sizeof(struct contest));
    for_each_contended_line(survey, take_line, &contests);
    take_interleaving(&contests);
    if (survey->is_modelled) {
        add_to_model(&contests);
        add_arithmetic(survey);
    }

    FOR_EACH_OBJECT (object, survey) {
        report_object(findings, survey, object, contests.of_kind[false], "false-sharing");
        report_object(findings, survey, object, contests.of_kind[true], "true-sharing");
    }
    free(contests.of_kind[false]);
    free(contests.of_kind[true]);
}
