/* SPDX-License-Identifier: GPL-3.0-or-later */
/* pmu-describe WHAT ARGUMENT...: prints what the engine's code makes of an input, as Tcl dicts.
     records FILE TYPE   sample records of this sample_type
     fetches FILE        ibs_fetch records that hold only raw data
     packets FILE        Arm SPE packets
     plan EVENT          under EAR_SYSFS
     refusal ERRNO NAME EXCLUDES_KERNEL PARANOID */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/pmu/plan.h"
#include "runtime/pmu/spe.h"

static uint8_t input[1 << 16];

static size_t read_input(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        exit(EXIT_FAILURE);
    size_t size = fread(input, 1, sizeof input, file);
    fclose(file);
    return size;
}

static const char *const operations[] = {"unknown", "load", "store", "fetch"};
static const char *const tlb_results[] = {"unknown", "hit", "second", "walk"};

static void print_sample(const struct pmu_sample *sample)
{
    static const char *const levels[] = {"unknown", "L1",           "LFB",    "L2",
                                         "L3",      "remote-cache", "memory", "remote-memory"};
    static const char *const snoops[] = {"unknown", "none", "clean", "modified"};
    printf("pid %u tid %u cpu %u time %" PRIu64 " ip %#" PRIx64 " addr %#" PRIx64
           " weight %u user %d operation %s level %s snoop %s tlb %s timed %d}\n",
           sample->process, sample->thread, sample->core, sample->time, sample->instruction,
           sample->address, sample->latency, sample->is_user, operations[sample->operation],
           levels[sample->level], snoops[sample->snoop], tlb_results[sample->tlb],
           !(pmu_trace_sample(sample).flags & EAR_SAMPLE_UNTIMED));
}

static void describe_records(size_t size, uint64_t fields, bool are_fetches)
{
    struct perf_event_attr attr = {.sample_type = fields};
    struct perf_event_header header;
    for (size_t offset = 0; offset < size; offset += header.size) {
        struct pmu_sample sample;
        memcpy(&header, input + offset, sizeof header);
        bool is_whole = pmu_decode_sample(&attr, input + offset, &sample) &&
                        (!are_fetches || pmu_decode_fetch(&sample));
        printf("{whole %d ", is_whole);
        print_sample(&sample);
    }
}

static void describe_packets(size_t size)
{
    struct spe_decoder decoder = {0};
    for (size_t offset = 0; offset < size; offset++) {
        const struct spe_record *record = spe_decode(&decoder, input[offset]);
        if (!record)
            continue;
        printf("{pc %#" PRIx64 " el %u context %#" PRIx64 " events %#" PRIx64 " issue %" PRIu64
               " translation %" PRIu64 " data %#" PRIx64 " target %#" PRIx64 " source %" PRIu64 " ",
               record->addresses[SPE_INSTRUCTION], record->exception_level, record->context,
               record->events, record->counters[SPE_ISSUE_LATENCY],
               record->counters[SPE_TRANSLATION_LATENCY], record->addresses[SPE_DATA],
               record->addresses[SPE_BRANCH_TARGET], record->source);
        struct pmu_sample sample = spe_sample(record);
        print_sample(&sample);
    }
}

static void print_obstacle(const struct pmu_obstacle *obstacle)
{
    printf("%s; %s\n", obstacle->cause, obstacle->cure);
}

static void describe_plan(const char *name)
{
    static const char *const names[] = {EAR_EVENT_NAMES};
    static const char *const filters[] = {"all", "loads", "stores", "tlb", "l1"};
    enum ear_event event = 0;
    while (event < EAR_EVENT_FAULTS && strcmp(names[event], name) != 0)
        event++;
    struct pmu_plan plan;
    struct pmu_obstacle obstacle;
    if (!pmu_plan_event(&plan, event, &obstacle)) {
        print_obstacle(&obstacle);
        return;
    }
    for (const struct pmu_source *source = plan.sources; source < plan.sources + plan.count;
         source++)
        printf(
            "{type %u config %#llx config1 %#llx config2 %#llx precise %u user %u leader %#" PRIx64
            " counter %#" PRIx64 " filter %s operation %s tlb %s}\n",
            source->attr.type, source->attr.config, source->attr.config1, source->attr.config2,
            (unsigned)source->attr.precise_ip, (unsigned)source->attr.exclude_kernel,
            source->leader, source->counter, filters[source->filter], operations[source->operation],
            tlb_results[source->tlb]);
}

static void describe_refusal(char **words)
{
    int error = 1;
    while (error < 200 &&
           (!strerrorname_np(error) || strcmp(strerrorname_np(error), words[0]) != 0))
        error++;
    struct pmu_obstacle obstacle;
    pmu_explain_open(&obstacle, error, words[1],
                     &(struct perf_event_attr){.exclude_kernel = *words[2] == '1'},
                     strtol(words[3], NULL, 10));
    print_obstacle(&obstacle);
}

int main(int argc, char **argv)
{
    if (argc == 4 && strcmp(argv[1], "records") == 0)
        describe_records(read_input(argv[2]), strtoull(argv[3], NULL, 0), false);
    else if (argc == 3 && strcmp(argv[1], "fetches") == 0)
        describe_records(read_input(argv[2]), PERF_SAMPLE_RAW, true);
    else if (argc == 3 && strcmp(argv[1], "packets") == 0)
        describe_packets(read_input(argv[2]));
    else if (argc == 3 && strcmp(argv[1], "plan") == 0)
        describe_plan(argv[2]);
    else if (argc == 6 && strcmp(argv[1], "refusal") == 0)
        describe_refusal(argv + 2);
    else
        return EXIT_FAILURE;
}
