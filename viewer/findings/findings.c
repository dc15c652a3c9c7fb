/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/findings/findings.h"

#include <string.h>

#include "viewer/findings/detector.h"
#include "viewer/query/scan.h"
#include "viewer/support/text.h"

/* Of a trace with more processes, this many are looked at, spread evenly. */
#define MOST_PROCESSES 8
#define SLOWING_PERIOD 1000

static void finding_free(struct finding *finding)
{
    free(finding->threads);
    free(finding->title);
    free(finding->evidence);
    free(finding->advice);
}

void findings_free(struct findings *findings)
{
    for (size_t index = 0; index < findings->list.count; index++)
        finding_free(&findings->list.items[index]);
    for (size_t index = 0; index < findings->questions.count; index++)
        free(findings->questions.items[index]);
    free(findings->list.items);
    free(findings->questions.items);
    *findings = (struct findings){0};
}

static int costliest_first(const void *left, const void *right)
{
    const struct finding *a = left, *b = right;
    int order = value_compare(b->time_lost, a->time_lost);
    order = order ? order : strcmp(a->kind, b->kind);
    return order ? order : strcmp(a->title, b->title);
}

static bool says_the_same(const struct finding *a, const struct finding *b)
{
    return text_equal(a->kind, b->kind) && a->location == b->location &&
           a->place.object->identity == b->place.object->identity && text_equal(a->title, b->title);
}

/* Processes that run the same code have the same faults: the worst of each is kept. */
static void rank(struct findings *findings)
{
    LIST_SORT(findings->list, costliest_first);
    struct finding *items = findings->list.items;
    size_t kept = 0;
    for (size_t index = 0; index < findings->list.count; index++) {
        size_t same = 0;
        while (same < kept && !says_the_same(&items[same], &items[index]))
            same++;
        if (same < kept)
            finding_free(&items[index]);
        else
            items[kept++] = items[index];
    }
    findings->list.count = kept;
}

/* Each loss is estimated alone, so together they can claim more time than there is. */
static void fit_shares(struct findings *findings)
{
    double total = 0;
    for (size_t index = 0; index < findings->list.count; index++)
        total += findings->list.items[index].is_remark ? 0 : findings->list.items[index].share.real;
    double factor = 100 * MOST_SAVED / MAX(total, 1);
    for (size_t index = 0; index < findings->list.count && factor < 1; index++) {
        struct finding *finding = &findings->list.items[index];
        if (finding->is_remark)
            continue;
        finding->share.real *= factor;
        finding->time_lost =
            integer_value(VALUE_NANOSECONDS, (uint64_t)(value_number(finding->time_lost) * factor));
    }
}

/* Whether threads share a line, or arrays outgrow a cache together, shows only if all of them are
   looked at. So only these narrow the evidence, and the other filters choose among findings. */
static struct selection scope_of(const struct selection *selection)
{
    struct selection scope = {0};
    for (size_t index = 0; index < selection->conditions.count; index++) {
        struct condition *condition = &selection->conditions.items[index];
        if (condition->column == EAR_COLUMN_TIME || condition->column == EAR_COLUMN_REGION ||
            condition->column == EAR_COLUMN_PROCESS)
            selection_require_all(&scope, &(struct selection){.conditions = {condition, 1, 1}});
    }
    return scope;
}

static void question_thin_evidence(struct findings *findings, const struct survey *survey)
{
    double known = 0, all = 0;
    FOR_EACH_STREAM (stream, survey) {
        all += stream->totals.accesses;
        known += stream->pattern.footprint > 0 ? stream->totals.accesses : 0;
    }
    if (survey->other_event)
        add_question(findings,
                     xasprintf("Findings need accesses, so the samples of the event %s were left "
                               "out: record again with EAR_EVENT=data.",
                               survey->other_event));
    if (survey->has_holes && all > 0)
        add_question(findings, xstrdup("Samples are missing from this trace, so it cannot show "
                                       "uneven work: record a whole run with none lost."));
    if (trace_is(survey->trace, "event", "loads"))
        add_question(findings,
                     xstrdup("Sharing shows only in a trace with stores: EAR_EVENT=data."));
    if (known < all / 2)
        add_question(findings,
                     xstrdup("Most accesses have too few samples to judge: record a longer "
                             "run, or use EAR_ENGINE=exact."));
    if (all > 0 && trace_is(survey->trace, "engine", "probe") &&
        catalog_number(&survey->trace->catalog, "period") < SLOWING_PERIOD)
        add_question(findings,
                     xstrdup("So small an EAR_PERIOD slows the run, which makes every loss "
                             "look smaller, and can hide some: record again without it."));
    if (!survey->has_bursts && all > 0)
        add_question(findings,
                     xstrdup("These samples are not of consecutive accesses, so strides come from "
                             "the source. EAR_ENGINE=probe, with no EAR_MIN_LATENCY, measures them "
                             "and shows arrays that collide in a cache set."));
}

static void examine(struct findings *findings, struct trace *trace,
                    const struct selection *selection)
{
    struct selection scope = scope_of(selection);
    struct survey survey;
    survey_take(&survey, trace, &scope, selection);
#define RUN_DETECTOR(name) name(findings, &survey);
    DETECTORS(RUN_DETECTOR)
    question_thin_evidence(findings, &survey);
    survey_free(&survey);
    selection_free(&scope);
}

static struct selection within_process(const struct selection *selection, uint64_t process)
{
    struct selection own = {0};
    selection_require_all(&own, selection);
    selection_require_range(&own, EAR_COLUMN_PROCESS, (struct range){process, process});
    return own;
}

/* Addresses, threads and epochs mean something only within one process. */
static void examine_processes(struct findings *findings, struct trace *trace,
                              const struct selection *selection)
{
    number_list chosen = {0};
    for (size_t index = 0; index < trace->catalog.processes.entries.count; index++) {
        const struct process *process = trace->catalog.processes.entries.items[index];
        struct selection own = within_process(selection, process->id);
        if (any_sample_selected(trace, &own))
            LIST_ADD(chosen, process->id);
        selection_free(&own);
    }
    size_t count = MIN(chosen.count, MOST_PROCESSES);
    for (size_t index = 0; index < count; index++) {
        struct selection own =
            within_process(selection, chosen.items[index * chosen.count / count]);
        examine(findings, trace, &own);
        selection_free(&own);
    }
    if (count < chosen.count)
        add_question(findings, xasprintf("Only %lu of the %lu processes were looked at; --rank "
                                         "chooses others.",
                                         count, chosen.count));
    free(chosen.items);
}

struct findings findings_find(struct trace *trace, const struct selection *selection)
{
    struct findings findings = {0};
    if (trace->summarized)
        add_question(&findings, xstrdup("Findings need samples, and a merge with --summary-only "
                                        "kept just their sums: open the traces that were merged."));
    else if (trace->samples == 0)
        add_question(&findings, xstrdup("It has no samples, so nothing was judged: see that the "
                                        "work is in a region, and compiled with the plugin."));
    else
        examine_processes(&findings, trace, selection);
    rank(&findings);
    fit_shares(&findings);
    return findings;
}
