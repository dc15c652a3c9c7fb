/* SPDX-License-Identifier: MIT */
#include "runtime/exact/contention.h"

#include "runtime/exact/settle.h"
#include "runtime/memory.h"
#include "runtime/row_writer.h"

#define BUCKET_BITS 12
#define BUCKET_SIZE 4

static struct contended_line {
    uint64_t line, score; /* 0: none */
    uint32_t epoch, last_epoch, epochs;
    uint32_t count, capacity;
    struct share {
        const struct exact_account *account;
        uint64_t bytes, accesses;
    } * shares;
} buckets[1u << BUCKET_BITS][BUCKET_SIZE];

static struct exact_arena arena;

static const struct exact_detail *detail_in(const struct exact_model *model, uint64_t line,
                                            uint32_t epoch)
{
    const struct exact_visit *visit = exact_find_visit(&model->visits, line / EXACT_PAGE_LINES);
    if (!visit || visit->epoch != epoch || !(visit->merged >> line % EXACT_PAGE_LINES & 1))
        return NULL;
    const struct exact_detail *detail = &model->details[exact_detail_index(line)];
    return detail->line == line && detail->epoch == epoch ? detail : NULL;
}

struct verdict {
    uint64_t score; /* how often the line could have changed hands */
    uint32_t threads;
};

static struct verdict judge(uint64_t line, uint32_t epoch)
{
    uint64_t accesses = 0, busiest = 0, stores = 0;
    uint32_t threads = 0;
    for (const struct exact_model *model = exact_first_model(); model; model = model->next) {
        const struct exact_detail *detail = detail_in(model, line, epoch);
        if (!detail)
            continue;
        uint64_t own = detail->counts[0] + detail->counts[1];
        accesses += own;
        busiest = own > busiest ? own : busiest;
        stores += detail->counts[1];
        threads++;
    }
    return (struct verdict){stores < accesses - busiest ? stores : accesses - busiest, threads};
}

/* The line's own entry, or else the least of its bucket. */
static struct contended_line *entry_for(uint64_t line)
{
    struct contended_line *bucket = buckets[line * 0x9e3779b97f4a7c15u >> (64 - BUCKET_BITS)];
    struct contended_line *least = bucket;
    for (struct contended_line *entry = bucket; entry < bucket + BUCKET_SIZE; entry++) {
        if (entry->line == line && entry->score)
            return entry;
        least = entry->score < least->score ? entry : least;
    }
    return least;
}

static void copy_details(struct contended_line *entry, uint32_t threads)
{
    entry->count = 0;
    if (entry->capacity < 2 * threads) {
        uint32_t capacity = 2 * (threads > entry->capacity ? threads : entry->capacity);
        entry->shares = exact_allocate(&arena, capacity * sizeof *entry->shares);
        entry->capacity = entry->shares ? capacity : 0;
    }
    for (const struct exact_model *model = exact_first_model(); model; model = model->next) {
        const struct exact_detail *detail = detail_in(model, entry->line, entry->epoch);
        for (unsigned kind = 0; detail && kind < 2; kind++) {
            struct share share = {detail->first_users[kind], detail->bytes[kind],
                                  detail->counts[kind]};
            if (share.accesses && share.account && entry->count < entry->capacity)
                entry->shares[entry->count++] = share;
        }
    }
}

void exact_record_contention(uint64_t line, uint32_t epoch)
{
    struct verdict verdict = judge(line, epoch);
    struct contended_line *entry = entry_for(line);
    bool is_new = entry->line != line || !entry->score;
    if (verdict.score == 0 || (is_new && verdict.score <= entry->score))
        return;
    entry->epochs = is_new ? 1 : entry->epochs + (entry->last_epoch != epoch);
    entry->last_epoch = epoch;
    if (verdict.score <= entry->score && entry->epoch != epoch)
        return;
    entry->line = line;
    entry->score = verdict.score;
    entry->epoch = epoch;
    copy_details(entry, verdict.threads);
}

static bool write_line(struct ear_encoder *encoder, const struct contended_line *entry)
{
    for (uint32_t index = 0; index < entry->count; index++) {
        const struct share *share = &entry->shares[index];
        const struct exact_account *account = share->account;
        if (!EAR_ADD_ROW(encoder, EAR_TABLE_CONTENTION,
                         EAR_NUMBER(ADDRESS, entry->line << exact_machine.line_bits),
                         EAR_NUMBER(THREAD, account->thread),
                         EAR_NUMBER(FLAGS, account->is_store ? EAR_SAMPLE_STORE : 0),
                         EAR_NUMBER(SITE, account->site), EAR_NUMBER(OBJECT, account->object),
                         EAR_NUMBER(REGION, account->region ? account->region->id : 0),
                         EAR_NUMBER(EPOCH, entry->epoch), EAR_NUMBER(BYTES, share->bytes),
                         EAR_NUMBER(ACCESSES, share->accesses), EAR_NUMBER(EPOCHS, entry->epochs)))
            return false;
    }
    return true;
}

bool exact_write_contention(struct ear_encoder *encoder)
{
    for (size_t bucket = 0; bucket < 1u << BUCKET_BITS; bucket++)
        for (size_t index = 0; index < BUCKET_SIZE; index++)
            if (!write_line(encoder, &buckets[bucket][index]))
                return false;
    return ear_end_rows(encoder);
}

void exact_forget_contention(void)
{
    ear_clear(buckets, sizeof buckets);
    arena = (struct exact_arena){0};
}
