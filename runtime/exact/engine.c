/* SPDX-License-Identifier: MIT */
/* The exact engine: every access is logged, and each thread runs its log through its own model. */
#include "runtime/definitions.h"
#include "runtime/exact/contention.h"
#include "runtime/exact/drain.h"
#include "runtime/exact/epochs.h"
#include "runtime/exact/hooks.h"
#include "runtime/exact/release.h"
#include "runtime/exact/sharing.h"
#include "runtime/job.h"
#include "runtime/message.h"

static bool has_finished;

/* Each rank takes its part of the sets of one cache. */
static void divide_last_level(struct ear_geometry *geometry, unsigned caches)
{
    unsigned ranks = (ear_ranks_on_node() + caches - 1) / caches;
    struct ear_shape *shape = &geometry->stores[EAR_L3];
    uint64_t set_size = shape->ways * geometry->line, sets = shape->size / set_size;
    if (ranks > 1 && shape->size % set_size == 0) {
        shape->size = (sets > ranks ? sets / ranks : 1) * set_size;
        ear_define_info_number("last_level_ranks", ranks);
    }
}

static bool start(void)
{
    struct ear_geometry geometry = {0};
    const char *text = ear_settings.cache ? ear_settings.cache : "";
    const char *fault = ear_parse_geometry(text, &geometry);
    if (!fault) {
        unsigned caches = geometry.stores[EAR_L3].size ? 1 : ear_last_level_count();
        ear_add_machine_geometry(&geometry);
        ear_add_common_geometry(&geometry);
        divide_last_level(&geometry, caches);
        fault = exact_build_machine(&geometry);
    }
    if (fault) {
        ear_say("not tracing: EAR_CACHE=%s is not valid: %s; use some or all of "
                "L1=32K/8,L2=1M/16,L3=32M/16,line=64,TLB=64/4,STLB=2048/16,page=4K",
                text, fault);
        return false;
    }
    ear_define_geometry(&geometry);
    ear_define_info_number("line_size", geometry.line);
    exact_prepare_draining();
    return true;
}

static void check_selection(struct ear_selection *selection, const char *source)
{
    if (selection->min_latency <= 0)
        return;
    ear_say("%s%d is ignored: the exact engine has no latency; EAR_ENGINE=probe has", source,
            selection->min_latency);
    selection->min_latency = 0;
}

static void finish(void)
{
    exact_close_all_models();
    exact_release_all();
    has_finished = true;
}

static bool write_totals(struct ear_encoder *encoder)
{
    return exact_write_totals(encoder) &&
           (!has_finished || (exact_write_reuse(encoder) && exact_write_sharing(encoder) &&
                              exact_write_contention(encoder)));
}

static void forget_parent(void)
{
    exact_forget_models();
    exact_lazy_models = 0;
    exact_forget_accounts();
    exact_forget_pages();
    exact_forget_epochs();
    exact_forget_contention();
    exact_forget_sharing();
    exact_forget_releases();
}

const struct ear_engine ear_exact_engine = {
    .name = "exact",
    .events = 1u << EAR_EVENT_DATA | 1u << EAR_EVENT_LOADS | 1u << EAR_EVENT_STORES |
              1u << EAR_EVENT_DTLB,
    .models_machine = true,
    .columns = EAR_COLUMN_BIT(EAR_COLUMN_LEVEL) | EAR_COLUMN_BIT(EAR_COLUMN_TLB),
    .thread_size = sizeof(struct exact_thread),
    .start = start,
    .check_selection = check_selection,
    .forget_parent = forget_parent,
    .select = exact_select,
    .grant = exact_grant,
    .access = exact_access,
    .repeat = exact_repeat,
    .catch_up = exact_catch_up,
    .release = exact_drain_and_release,
    .before_flush = exact_run_waiting_logs,
    .finish = finish,
    .write_totals = write_totals,
    .rewind_totals = exact_rewind_totals,
};
