/* SPDX-License-Identifier: GPL-3.0-or-later */
/* page-faults: blocks that are freed and allocated again go back to the kernel each time, and come
   back a page at a time. No sample holds that wait, so this goes by the regions' counters. */
#include <math.h>

#include "viewer/findings/detector.h"
#include "viewer/profile/profile.h"
#include "viewer/support/text.h"

/* A page that is read before it is written faults twice. */
#define FAULTS_OF_ONE_USE 2
#define SMALLEST_PAGE 4096

/* An object that a phase writes, and that is allocated anew. */
struct renewal {
    struct stream *store; /* the busiest */
    double bytes, faults;
};
typedef LIST(struct renewal) renewal_list;

/* 0 if they were not counted. */
static double faults_in(const struct profile *profile, const struct phase *phase)
{
    size_t figure = FIGURE_COUNTER;
    while (figure < profile->figure_count && !text_equal(profile->names[figure], "page-faults") &&
           !text_equal(profile->names[figure], "minor-faults"))
        figure++;
    for (size_t index = 0; index < profile->rows.count && figure < profile->figure_count; index++)
        if (profile->rows.items[index].region->name == phase->region->name)
            return fmax(profile->rows.items[index].figures[figure], 0);
    return 0;
}

/* The faults beyond what one use of its data explains are shared among the objects by size. */
static void add_renewals(renewal_list *renewals, const struct survey *survey,
                         const struct phase *phase, double faults)
{
    size_t first = renewals->count;
    double touched = 0, renewed = 0, stores = 0;
    FOR_EACH_OBJECT (object, survey) {
        const struct object *data = object.first->place.object;
        struct renewal renewal = {0};
        FOR_EACH_IN (stream, object) {
            if (stream->phase != phase)
                continue;
            renewal.bytes = MAX(renewal.bytes, stream->pattern.footprint);
            renewal.bytes = MAX(renewal.bytes, data->size == NOT_KNOWN ? 0 : (double)data->size);
            if (stream->totals.stores > (renewal.store ? renewal.store->totals.stores : 0))
                renewal.store = stream;
        }
        touched += renewal.bytes;
        if (!renewal.store || !catalog_is_renewed(&survey->trace->catalog, data))
            continue;
        LIST_ADD(*renewals, renewal);
        renewed += renewal.bytes;
        stores += renewal.store->totals.stores;
    }
    double once = touched / SMALLEST_PAGE;
    double repeated = MIN(faults - once, stores);
    if (faults <= FAULTS_OF_ONE_USE * once || renewed <= 0)
        renewals->count = first;
    for (size_t index = first; index < renewals->count; index++)
        renewals->items[index].faults = repeated * renewals->items[index].bytes / renewed;
}

static int most_faults_first(const void *left, const void *right)
{
    return COMPARE(((const struct renewal *)right)->faults, ((const struct renewal *)left)->faults);
}

static void describe(struct finding *finding, const renewal_list *renewals)
{
    stream_list stores = {0};
    double faults = 0;
    for (size_t index = 0; index < renewals->count; index++) {
        LIST_ADD(stores, renewals->items[index].store);
        faults += renewals->items[index].faults;
    }
    char *objects = list_data(&stores);
    const struct object *object = finding->place.object;
    finding->title = xasprintf("Repeated page faults on %s", objects);
    finding->evidence = xasprintf(
        "Regions take about %s more page faults than one use of their data needs. They write "
        "blocks that are freed and allocated again, and the kernel clears each page anew. "
        "EAR_EVENT=faults counts them for each object.",
        ESTIMATE_TEXT(faults));
    finding->advice = xasprintf(
        "allocate `%s` (%s) and its like once, and reuse them. To see the gain with no edit, run "
        "with MALLOC_MMAP_MAX_=0 MALLOC_TRIM_THRESHOLD_=100000000000.",
        object->name, object->origin ? object->origin : "of unknown origin");
    finding->figures.page_faults = real_value(VALUE_ESTIMATE, faults);
    free(objects);
    free(stores.items);
}

/* One finding stands for all regions, as one change to the allocator cures them all. */
void detect_page_faults(struct findings *findings, struct survey *survey)
{
    if (!profile_answers(survey->trace, survey->scope))
        return;
    struct profile profile = profile_find(survey->trace, survey->scope,
                                          (struct profile_query){.grouping = PROFILE_NAMES});
    renewal_list renewals = {0};
    for (size_t index = 0; index < survey->phases.count; index++) {
        double faults = faults_in(&profile, survey->phases.items[index]);
        if (faults > 0)
            add_renewals(&renewals, survey, survey->phases.items[index], faults);
    }
    LIST_SORT(renewals, most_faults_first);
    for (size_t index = 0; index < renewals.count && survey->is_modelled; index++)
        lengthen_phase(survey, renewals.items[index].store->phase,
                       renewals.items[index].faults * PAGE_FAULT_NS);

    struct suspects suspects = {0};
    for (size_t index = 0; index < renewals.count; index++)
        suspects_add(&suspects, survey, renewals.items[index].store,
                     renewals.items[index].faults * PAGE_FAULT_NS);
    struct finding *finding = suspects_report(&suspects, findings, survey, "page-faults", false);
    if (finding)
        describe(finding, &renewals);
    free(renewals.items);
    profile_free(&profile);
}
