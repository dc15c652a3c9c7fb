/* SPDX-License-Identifier: MIT */
#include "runtime/pmu/spe.h"

#define ADDRESS_BITS 56

enum header {
    END = 0x01,
    PREFIX = 0x20,
    EVENTS = 0x42,
    SOURCE = 0x43,
    LOAD_OR_STORE = 0x49,
    CONTEXT = 0x64,
    TIMESTAMP = 0x71,
    COUNTER = 0x98,
    ADDRESS = 0xb0
};

enum event {
    L1_ACCESS = 1 << 2,
    L1_REFILL = 1 << 3,
    TLB_ACCESS = 1 << 4,
    TLB_WALK = 1 << 5,
    LAST_LEVEL_ACCESS = 1 << 8,
    LAST_LEVEL_MISS = 1 << 9,
    REMOTE_ACCESS = 1 << 10
};

/* Unknown packets are passed over: every header gives its payload's size. */
static void take_packet(struct spe_record *record, unsigned prefix, unsigned header,
                        uint64_t payload)
{
    unsigned index = (prefix & 3) << 3 | (header & 7);
    if ((header & 0xf8) == ADDRESS && index < SPE_ADDRESSES) {
        record->addresses[index] = payload & (((uint64_t)1 << ADDRESS_BITS) - 1);
        if (index == SPE_INSTRUCTION)
            record->exception_level = payload >> 61 & 3;
    } else if ((header & 0xf8) == COUNTER && index < SPE_COUNTERS) {
        record->counters[index] = payload;
    } else if (header == LOAD_OR_STORE) {
        record->operation = payload & 1 ? PMU_STORE : PMU_LOAD;
    } else if ((header & 0xcf) == EVENTS) {
        record->events = payload;
    } else if ((header & 0xcf) == SOURCE) {
        record->source = payload;
    } else if ((header & 0xfc) == CONTEXT) {
        record->context = payload;
    } else if (header == TIMESTAMP) {
        record->timestamp = payload;
    }
}

const struct spe_record *spe_decode(struct spe_decoder *decoder, uint8_t byte)
{
    if (decoder->is_complete)
        *decoder = (struct spe_decoder){0};

    if (decoder->payload_size) {
        decoder->payload |= (uint64_t)byte << 8 * decoder->received++;
        if (decoder->received < decoder->payload_size)
            return NULL;
        take_packet(&decoder->record, decoder->prefix, decoder->header, decoder->payload);
        decoder->is_complete = decoder->header == TIMESTAMP;
        decoder->prefix = decoder->payload_size = 0;
    } else if (byte >= 0x40) {
        decoder->header = byte;
        decoder->payload_size = (uint8_t)(1 << (byte >> 4 & 3));
        decoder->payload = decoder->received = 0;
    } else {
        decoder->prefix = (byte & 0xfc) == PREFIX ? byte : 0;
        decoder->is_complete = byte == END;
    }
    return decoder->is_complete ? &decoder->record : NULL;
}

/* The source packet means something else on each core, so only the architected events are used. */
static enum ear_level level_of(uint64_t events)
{
    if (events & REMOTE_ACCESS)
        return EAR_LEVEL_REMOTE_MEMORY;
    if (events & LAST_LEVEL_MISS)
        return EAR_LEVEL_MEMORY;
    if (events & LAST_LEVEL_ACCESS)
        return EAR_LEVEL_L3;
    return (events & (L1_ACCESS | L1_REFILL)) == L1_ACCESS ? EAR_LEVEL_L1 : EAR_LEVEL_UNKNOWN;
}

/* The top byte is a tag. In the upper half of memory it stands for ones. */
static uint64_t whole_address(uint64_t address)
{
    return address >> (ADDRESS_BITS - 1) ? address | ~(uint64_t)0 << ADDRESS_BITS : address;
}

struct pmu_sample spe_sample(const struct spe_record *record)
{
    return (struct pmu_sample){.instruction = whole_address(record->addresses[SPE_INSTRUCTION]),
                               .address = whole_address(record->addresses[SPE_DATA]),
                               .time = record->timestamp,
                               .thread = (uint32_t)record->context,
                               .latency = (uint32_t)record->counters[SPE_TOTAL_LATENCY],
                               .operation = record->operation,
                               .level = level_of(record->events),
                               .tlb = record->events & TLB_WALK     ? EAR_TLB_WALK
                                      : record->events & TLB_ACCESS ? EAR_TLB_HIT
                                                                    : EAR_TLB_UNKNOWN,
                               .is_user = record->exception_level == 0};
}
