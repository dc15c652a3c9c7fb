/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Preloaded, this stands in for a kernel with Intel's PMU, whose rules it keeps. Its samples come
   through a real ring: each page fault is a sampled load, with the code segment's number (51) for
   its latency and the register r15 for its data source.

   FAKE_LOG names a file for each hardware event that opens. FAKE_ERRNO makes every open fail. The
   letters in FAKE_QUIRKS: an old kernel, skid (no precise_ip of 2), no latencies, a dead PMU. */
#include <asm/perf_regs.h>
#include <dlfcn.h>
#include <errno.h>
#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>

#define FORMAT_LOST (1u << 4)
enum { LOAD_LATENCY = 0x1cd, AUXILIARY = 0x8203, ALL_LOADS = 0x81d0 };

static bool has_quirk(char letter)
{
    const char *quirks = getenv("FAKE_QUIRKS");
    return quirks && strchr(quirks, letter);
}

static int refusal(const struct perf_event_attr *attr, bool follows_auxiliary)
{
    const char *error = getenv("FAKE_ERRNO");
    if (error)
        return (int)strtol(error, NULL, 10);
    if (has_quirk('o') &&
        (attr->read_format & FORMAT_LOST || attr->sample_type & PERF_SAMPLE_WEIGHT_STRUCT))
        return EINVAL;
    if (attr->precise_ip > (has_quirk('s') ? 1 : 2))
        return EOPNOTSUPP;
    return attr->config == LOAD_LATENCY && !follows_auxiliary ? ENODATA : 0;
}

static void log_event(const struct perf_event_attr *attr, bool is_member)
{
    FILE *log = getenv("FAKE_LOG") ? fopen(getenv("FAKE_LOG"), "a") : NULL;
    if (!log)
        return;
    fprintf(log, "{config %#llx config1 %llu precise %u period %llu member %d disabled %u}\n",
            attr->config, attr->config1, (unsigned)attr->precise_ip, attr->sample_period, is_member,
            (unsigned)attr->disabled);
    fclose(log);
}

/* The count of all loads is that of the stores to `load_counter`, if the program has one. */
static struct perf_event_attr stand_in_for(struct perf_event_attr attr)
{
    uint64_t config = attr.config;
    void *counter = config == ALL_LOADS ? dlsym(RTLD_DEFAULT, "load_counter") : NULL;
    bool is_live = (config == LOAD_LATENCY || config == ALL_LOADS) && !has_quirk('d');
    attr.type = counter ? PERF_TYPE_BREAKPOINT : PERF_TYPE_SOFTWARE;
    attr.config = counter ? 0 : is_live ? PERF_COUNT_SW_PAGE_FAULTS : PERF_COUNT_SW_DUMMY;
    attr.bp_type = counter ? HW_BREAKPOINT_W : 0;
    attr.bp_addr = (uintptr_t)counter;
    attr.bp_len = counter ? HW_BREAKPOINT_LEN_8 : 0;
    if (config == LOAD_LATENCY && !has_quirk('n')) {
        attr.sample_type &= ~(uint64_t)(PERF_SAMPLE_WEIGHT_TYPE | PERF_SAMPLE_DATA_SRC);
        attr.sample_regs_user |= 1u << PERF_REG_X86_CS | 1u << PERF_REG_X86_R15;
    }
    return attr;
}

long syscall(long number, ...)
{
    static _Thread_local bool follows_auxiliary;
    long (*real)(long, ...) = (long (*)(long, ...))dlsym(RTLD_NEXT, "syscall");
    long words[6];
    va_list arguments;
    va_start(arguments, number);
    for (int index = 0; index < 6; index++)
        words[index] = va_arg(arguments, long);
    va_end(arguments);
    if (number != SYS_perf_event_open)
        return real(number, words[0], words[1], words[2], words[3], words[4], words[5]);

    struct perf_event_attr attr = *(struct perf_event_attr *)words[0];
    bool is_member = (int)words[3] >= 0;
    int error = refusal(&attr, is_member && follows_auxiliary);
    if (error) {
        errno = error;
        return -1;
    }
    if (attr.type == PERF_TYPE_RAW) {
        follows_auxiliary = attr.config == AUXILIARY;
        log_event(&attr, is_member);
        attr = stand_in_for(attr);
    }
    return real(number, &attr, words[1], words[2], words[3], words[4]);
}
