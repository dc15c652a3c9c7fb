/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/profile/accounts.h"

#include <math.h>

#include "viewer/query/scan.h"
#include "viewer/support/numbering.h"
#include "viewer/support/text.h"

struct latest {
    uint64_t process, time;
};

struct reading {
    struct profile *profile;
    struct catalog *catalog;
    struct registry latest;
    struct numbering numbers;
    account_list accounts;
};

static struct latest *latest_of(struct reading *reading, const struct batch *batch, uint32_t row)
{
    return registry_entry(&reading->latest, decoder_value(batch->decoder, EAR_COLUMN_PROCESS, row),
                          sizeof(struct latest));
}

static void note_times(void *context, const struct batch *batch)
{
    for (size_t index = 0; index < batch->count; index++) {
        struct latest *latest = latest_of(context, batch, batch->rows[index]);
        latest->time =
            MAX(latest->time, decoder_value(batch->decoder, EAR_COLUMN_TIME, batch->rows[index]));
    }
}

static uint64_t key_of(const struct region *region, uint64_t process, uint64_t thread)
{
    return key_with(key_with(key_with(0, region->id), process), thread);
}

static struct account *account_of(struct reading *reading, const struct place *place,
                                  const struct region *region)
{
    size_t number = number_of(&reading->numbers, key_of(region, place->process, place->thread));
    if (number == reading->accounts.count)
        LIST_ADD(
            reading->accounts,
            (struct account){.region = region, .process = place->process, .thread = place->thread});
    return &reading->accounts.items[number];
}

/* MOST_FIGURES if there is no room for it. */
static size_t figure_named(struct reading *reading, const char *name)
{
    struct profile *profile = reading->profile;
    if (text_equal(name, EAR_COUNT_CALLS) || text_equal(name, EAR_COUNT_TIME))
        return text_equal(name, EAR_COUNT_CALLS) ? FIGURE_CALLS : FIGURE_TIME;
    size_t figure = FIGURE_COUNTER;
    while (figure < profile->figure_count && !text_equal(profile->names[figure], name))
        figure++;
    if (figure == profile->figure_count && figure < MOST_FIGURES)
        profile->names[profile->figure_count++] = catalog_intern(reading->catalog, xstrdup(name));
    return figure;
}

static void add_to(struct account *account, size_t figure, double count, bool is_scaled)
{
    account->figures[figure] += count;
    account->estimated |= (uint64_t)is_scaled << figure;
    if (figure == FIGURE_TIME)
        account->estimated |= (uint64_t)is_scaled << FIGURE_THREAD_TIME;
}

/* What a thread began lies within its account of the caller. A team that it joined does not. */
static void add_count(struct reading *reading, const struct place *place, size_t figure,
                      double count, uint64_t flags)
{
    bool has_joined = flags & EAR_COUNT_JOINED, is_scaled = flags & EAR_COUNT_SCALED;
    struct account *account = account_of(reading, place, place->region);
    if (figure == FIGURE_CALLS) {
        *(has_joined ? &account->teams_joined : &account->figures[figure]) += count;
        return;
    }
    add_to(account, figure, count, is_scaled);
    account->is_timed = true;
    const struct region *caller = caller_of(reading->catalog, place->region);
    if (figure == FIGURE_TIME)
        add_to(account, FIGURE_SELF_TIME, count, is_scaled);
    if (figure == FIGURE_TIME && caller && !has_joined)
        add_to(account_of(reading, place, caller), FIGURE_SELF_TIME, -count, is_scaled);
    for (size_t depth = 0; has_joined && caller && depth < EAR_MAX_REGION_DEPTH; depth++) {
        add_to(account_of(reading, place, caller), figure, count, is_scaled);
        caller = caller_of(reading->catalog, caller);
    }
}

static void take_counts(void *context, const struct batch *batch)
{
    struct reading *reading = context;
    for (size_t index = 0; index < batch->count; index++) {
        uint32_t row = batch->rows[index];
        const char *name = decoder_text(batch->decoder, EAR_COLUMN_NAME, row);
        if (!name || decoder_value(batch->decoder, EAR_COLUMN_TIME, row) !=
                         latest_of(reading, batch, row)->time)
            continue;
        size_t figure = figure_named(reading, name);
        if (figure == MOST_FIGURES)
            continue;
        uint64_t flags = decoder_values(batch->decoder, EAR_COLUMN_FLAGS)[row];
        uint64_t count = decoder_value(batch->decoder, EAR_COLUMN_VALUE, row);
        struct place place = place_of_row(reading->catalog, batch->decoder, row);
        add_count(reading, &place, figure, count == NOT_KNOWN ? NAN : (double)count, flags);
    }
}

/* An estimate from a few entries of a very brief region is swollen by the measuring itself, but it
   cannot be more than its caller had on that thread. */
static void limit_to_callers(struct reading *reading, struct account *account)
{
    const struct region *caller = account->region;
    while (account->estimated && (caller = caller_of(reading->catalog, caller))) {
        size_t number =
            numbering_find(&reading->numbers, key_of(caller, account->process, account->thread));
        if (number == SIZE_MAX)
            return;
        const struct account *outer = &reading->accounts.items[number];
        for (size_t figure = FIGURE_TIME; figure < reading->profile->figure_count; figure++)
            if (outer->is_timed && figure != FIGURE_SELF_TIME && account->estimated >> figure & 1 &&
                account->figures[figure] > outer->figures[figure])
                account->figures[figure] = outer->figures[figure];
    }
}

static bool is_selected(const struct selection *selection, const struct account *account)
{
    for (size_t index = 0; index < selection->conditions.count; index++) {
        const struct condition *condition = &selection->conditions.items[index];
        uint64_t id = condition->column == EAR_COLUMN_REGION   ? account->region->id
                      : condition->column == EAR_COLUMN_THREAD ? account->thread
                                                               : account->process;
        if (ranges_cover(&condition->ranges, (struct range){id, id}) == COVERS_NONE)
            return false;
    }
    return true;
}

account_list accounts_read(struct profile *profile, struct trace *trace,
                           const struct selection *selection)
{
    struct reading reading = {.profile = profile, .catalog = &trace->catalog};
    scan_table(trace, EAR_TABLE_COUNTS, &(struct selection){0}, note_times, &reading);
    scan_table(trace, EAR_TABLE_COUNTS, &(struct selection){0}, take_counts, &reading);
    for (size_t index = 0; index < reading.accounts.count; index++) {
        struct account *account = &reading.accounts.items[index];
        limit_to_callers(&reading, account);
        account->is_selected = is_selected(selection, account);
    }
    registry_free(&reading.latest);
    numbering_free(&reading.numbers);
    return reading.accounts;
}
