/* SPDX-License-Identifier: MIT */
#include "runtime/exit_line.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "runtime/engine.h"
#include "runtime/job.h"
#include "runtime/message.h"
#include "runtime/output.h"
#include "runtime/regions.h"
#include "runtime/run.h"
#include "runtime/thinning.h"
#include "runtime/trace_name.h"

static const char *why_no_samples(void)
{
    if (!ear_any_region_entered() && ear_settings.regions == EAR_REGIONS_MARKED)
        return "no marked region ran; add #pragma ear begin and end, or set EAR_REGIONS=all";
    if (!ear_any_region_entered())
        return "no chosen region ran; EAR_REGIONS=all traces the whole process";
    if (ear_settings.selection.event == EAR_EVENT_FAULTS && ear_settings.selection.period <= 1)
        return "the regions touched no page for the first time; try EAR_REGIONS=all";
    if (ear_run.engine == &ear_exact_engine && ear_settings.selection.event == EAR_EVENT_STORES)
        return "no store in the regions missed L1; earview report has the counts";
    if (ear_run.engine == &ear_exact_engine && ear_settings.selection.event == EAR_EVENT_DTLB)
        return "no access in the regions missed the TLB; earview report has the counts";
    if (ear_settings.selection.min_latency > 0)
        return "no sampled access was as slow as EAR_MIN_LATENCY";
    if (ear_settings.selection.period > 1)
        return "the regions made fewer accesses than EAR_PERIOD skips";
    if (ear_run.engine == &ear_pmu_engine)
        return "the regions were too brief for the hardware to sample";
    return "the regions made no matching access in code built with the plugin";
}

/* So that it can be pasted into a shell. */
static void quote(char *quoted, size_t size, const char *name)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._/+-,:@%=" EAR_WILDCARD;
    const char *mark = name[strspn(name, plain)] ? "'" : "";
    size_t used = (size_t)snprintf(quoted, size, "%s%s", mark, *name == '-' ? "./" : "");
    for (; *name && used + 6 < size; name++)
        used += (size_t)(*name == *EAR_WILDCARD
                             ? snprintf(quoted + used, size - used, "%s*%s", mark, mark)
                             : snprintf(quoted + used, size - used, *name == '\'' ? "'\\%c'" : "%c",
                                        *name));
    snprintf(quoted + used, size - used, "%s", mark);
}

void ear_say_outcome(const struct ear_totals *totals)
{
    bool has_company = ear_job.ranks > 1 && ear_job.chosen_ranks > 1;
    uint32_t children = ear_output_child_traces();
    if (totals->samples == 0 && !has_company && !children) {
        ear_say("no samples in %s: %s", ear_output_name(), why_no_samples());
        return;
    }
    char own[1024] = "", all[1024] = "", pattern[PATH_MAX];
    char lost[48] = "", thinned[64] = "", others[64] = "", cause[160] = "";
    ear_name_all_traces(pattern);
    if (!has_company)
        quote(own, sizeof own, ear_output_name());
    if (has_company || children)
        quote(all, sizeof all, pattern);
    if (totals->lost)
        snprintf(lost, sizeof lost, ", %" PRIu64 " lost", totals->lost);
    if (ear_thinning_factor() > 1)
        snprintf(thinned, sizeof thinned, ", 1 in %" PRIu64 " kept for EAR_MAX_SIZE",
                 ear_thinning_factor());
    if (has_company)
        snprintf(others, sizeof others, " on rank %u, one of %u traced", ear_job.rank,
                 ear_job.chosen_ranks);
    else if (children)
        snprintf(others, sizeof others, ", and forked children wrote %u more trace%s", children,
                 children > 1 ? "s" : "");
    if (totals->samples == 0)
        snprintf(cause, sizeof cause, "; here %s", why_no_samples());
    /* Some patterns take in this process's trace too. */
    if (children && (ear_job.is_rank || (ear_settings.output && strstr(ear_settings.output, "%p"))))
        own[0] = '\0';
    ear_say("wrote %" PRIu64 " samples (%" PRIu64 " KiB%s%s)%s%s; next: earview-tui %s%s%s",
            totals->samples, (ear_output_size() + 1023) / 1024, lost, thinned, others, cause, own,
            *own && *all ? " " : "", all);
}
