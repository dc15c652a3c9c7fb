/* SPDX-License-Identifier: MIT */
#include "runtime/exact/accounts.h"

#include <string.h>

#include "runtime/exact/model.h"
#include "runtime/memory.h"
#include "runtime/row_writer.h"

static struct exact_account *_Atomic counted;

struct exact_account *exact_account_for(struct exact_model *model, uint32_t site, bool is_store,
                                        uint32_t object)
{
    const struct ear_region *region = model->region;
    uint32_t hash = ((site * 0x85ebca6bu + object) * 0xc2b2ae35u + (region ? region->id : 0) +
                     model->thread_id * 0x27d4eb2fu) *
                    0x9e3779b9u;
    struct exact_account **bucket = &model->accounts.buckets[hash >> (32 - EXACT_ACCOUNT_BITS)];
    struct exact_account *account = *bucket;
    while (account && (account->site != site || account->object != object ||
                       account->region != region || account->thread != model->thread_id))
        account = account->next_in_bucket;
    if (account || !(account = exact_allocate(&model->arena, sizeof *account)))
        return account;

    *account = (struct exact_account){.region = region,
                                      .site = site,
                                      .object = object,
                                      .thread = model->thread_id,
                                      .is_store = is_store,
                                      .model = model,
                                      .next_in_bucket = *bucket};
    *bucket = account;
    if (region && ear_event_takes(region->selection.event, is_store))
        EAR_PUSH(&counted, account);
    return account;
}

/* Each account from the returned one on names only what has been written. */
static bool take_defined_accounts(struct ear_encoder *encoder, struct exact_account **first)
{
    *first = atomic_load(&counted);
    return ear_write_rows(encoder, ear_take_definitions());
}

static uint64_t pair_at(const uint64_t *counts, enum exact_count first)
{
    return counts[first] + counts[first + 1];
}

/* It reads aligned counts while their one writer adds to them, which is a race by design. */
__attribute__((no_sanitize("thread"))) static bool write_growth(struct ear_encoder *encoder,
                                                                struct exact_account *account)
{
    uint64_t grown[EXACT_COUNTS], any = 0;
    for (enum exact_count count = 0; count < EXACT_COUNTS; count++) {
        uint64_t now = __atomic_load_n(&account->counts[count], __ATOMIC_RELAXED);
        if (count == EXACT_USED_PARTS)
            now = (now << exact_machine.line_bits) / 64;
        any |= grown[count] = now - account->written[count];
        account->written[count] = now;
    }
    uint64_t llc_misses = pair_at(grown, EXACT_LLC_MISSES),
             llc_streamed = grown[EXACT_LLC_MISSES + 1];
    return !any ||
           EAR_ADD_ROW(encoder, EAR_TABLE_TOTALS, EAR_NUMBER(SITE, account->site),
                       EAR_NUMBER(OBJECT, account->object), EAR_NUMBER(THREAD, account->thread),
                       EAR_NUMBER(REGION, account->region->id),
                       EAR_NUMBER(FLAGS, account->is_store ? EAR_SAMPLE_STORE : 0),
                       EAR_NUMBER(ACCESSES, grown[EXACT_ACCESSES]),
                       EAR_NUMBER(L1_MISSES, pair_at(grown, EXACT_L1_MISSES)),
                       EAR_NUMBER(L2_MISSES, pair_at(grown, EXACT_LLC_HITS) + llc_misses),
                       EAR_NUMBER(LLC_MISSES, llc_misses),
                       EAR_NUMBER(TLB_MISSES, grown[EXACT_TLB_MISSES]),
                       EAR_NUMBER(PAGE_WALKS, grown[EXACT_PAGE_WALKS]),
                       EAR_NUMBER(L1_STREAMED, grown[EXACT_L1_MISSES + 1]),
                       EAR_NUMBER(L2_STREAMED, grown[EXACT_LLC_HITS + 1] + llc_streamed),
                       EAR_NUMBER(LLC_STREAMED, llc_streamed),
                       EAR_NUMBER(USED_BYTES, grown[EXACT_USED_PARTS]));
}

/* The misses that were followed are scaled to those that were counted. With none followed, there
   are few, and they are taken for first uses. */
static uint64_t reuses_of_size(const struct exact_account *account, unsigned bits,
                               uint64_t followed)
{
    uint64_t misses = pair_at(account->counts, EXACT_L1_MISSES);
    uint64_t hits = account->reuse ? account->reuse->hits[bits] : 0;
    if (!followed)
        return hits + (bits ? 0 : misses);
    return hits +
           (uint64_t)((double)account->reuse->misses[bits] / (double)followed * (double)misses +
                      0.5);
}

static bool write_reuse(struct ear_encoder *encoder, struct exact_account *account)
{
    uint64_t followed = 0;
    for (unsigned bits = 0; account->reuse && bits < EXACT_REUSE_SIZES; bits++)
        followed += account->reuse->misses[bits];
    for (unsigned bits = 0; bits < EXACT_REUSE_SIZES; bits++) {
        uint64_t size = bits ? (uint64_t)1 << bits : 0,
                 count = reuses_of_size(account, bits, followed);
        if (count && (size == 0 || size > EAR_SMALLEST_CURVE_SIZE) &&
            !EAR_ADD_ROW(encoder, EAR_TABLE_REUSE, EAR_NUMBER(SITE, account->site),
                         EAR_NUMBER(OBJECT, account->object), EAR_NUMBER(THREAD, account->thread),
                         EAR_NUMBER(REGION, account->region->id),
                         EAR_NUMBER(FLAGS, account->is_store ? EAR_SAMPLE_STORE : 0),
                         EAR_NUMBER(SIZE, size), EAR_NUMBER(ACCESSES, count)))
            return false;
    }
    return true;
}

static bool write_each(struct ear_encoder *encoder,
                       bool (*write)(struct ear_encoder *, struct exact_account *))
{
    struct exact_account *account;
    bool is_written = take_defined_accounts(encoder, &account);
    for (; is_written && account; account = account->next)
        is_written = write(encoder, account);
    return is_written && ear_end_rows(encoder);
}

bool exact_write_totals(struct ear_encoder *encoder)
{
    return write_each(encoder, write_growth);
}

bool exact_write_reuse(struct ear_encoder *encoder)
{
    return write_each(encoder, write_reuse);
}

void exact_rewind_totals(void)
{
    for (struct exact_account *account = counted; account; account = account->next)
        memset(account->written, 0, sizeof account->written);
}

void exact_forget_accounts(void)
{
    counted = NULL;
}
