/* SPDX-License-Identifier: MIT */
#include "runtime/pmu/sysfs.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const word_names[] = {"config", "config1", "config2"};
#define WORDS (sizeof word_names / sizeof *word_names)

const char *pmu_sysfs_root(void)
{
    const char *root = secure_getenv("EAR_SYSFS");
    return root && *root ? root : "/sys";
}

bool pmu_read_line(char text[PMU_TEXT_SIZE], const char *format, ...)
{
    char path[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path, sizeof path, format, arguments);
    va_end(arguments);

    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    ssize_t size = file < 0 ? -1 : read(file, text, PMU_TEXT_SIZE - 1);
    if (file >= 0)
        close(file);
    text[size > 0 ? size : 0] = '\0';
    text[strcspn(text, "\n")] = '\0';
    return size >= 0;
}

long pmu_kernel_setting(const char *name, long otherwise)
{
    char text[PMU_TEXT_SIZE];
    return pmu_read_line(text, "/proc/sys/kernel/perf_event_%s", name) ? strtol(text, NULL, 10)
                                                                       : otherwise;
}

bool pmu_read(const char *pmu, const char *file, char text[PMU_TEXT_SIZE])
{
    return pmu_read_line(text, "%s/bus/event_source/devices/%s/%s", pmu_sysfs_root(), pmu, file);
}

long pmu_number(const char *pmu, const char *file, long otherwise)
{
    char text[PMU_TEXT_SIZE];
    return pmu_read(pmu, file, text) ? strtol(text, NULL, 0) : otherwise;
}

bool pmu_has(const char *pmu, const char *file)
{
    char text[PMU_TEXT_SIZE];
    return pmu_read(pmu, file, text);
}

static unsigned word_named(const char *name)
{
    unsigned word = 0;
    while (word < WORDS && strcmp(name, word_names[word]) != 0)
        word++;
    return word;
}

/* A format reads "config:0-7,32-35". */
struct pmu_field pmu_field(const char *pmu, const char *term)
{
    if (word_named(term) < WORDS)
        return (struct pmu_field){UINT64_MAX, word_named(term)};
    char file[PMU_TEXT_SIZE], text[PMU_TEXT_SIZE], *next = text;
    snprintf(file, sizeof file, "format/%s", term);
    pmu_read(pmu, file, text);
    struct pmu_field field = {0, word_named(strsep(&next, ":"))};
    for (char *range; field.word < WORDS && (range = strsep(&next, ","));) {
        unsigned long low = strtoul(range, &range, 10);
        unsigned long high = *range == '-' ? strtoul(range + 1, NULL, 10) : low;
        for (unsigned long bit = low; bit <= high && bit < 64; bit++)
            field.mask |= (uint64_t)1 << bit;
    }
    return field;
}

bool pmu_set_field(struct perf_event_attr *attr, struct pmu_field field, uint64_t value)
{
    __u64 *word = field.word == 0   ? &attr->config
                  : field.word == 1 ? &attr->config1
                                    : &attr->config2;
    *word &= ~field.mask;
    for (uint64_t bits = field.mask; bits; bits &= bits - 1, value >>= 1)
        *word |= value & 1 ? bits & -bits : 0;
    return field.mask && value == 0;
}

bool pmu_encode(struct perf_event_attr *attr, const char *pmu, const char *terms)
{
    char copy[PMU_TEXT_SIZE], *next = *terms ? copy : NULL;
    snprintf(copy, sizeof copy, "%s", terms);
    long type = pmu_number(pmu, "type", -1);
    attr->type = (uint32_t)type;
    for (char *value; type >= 0 && (value = strsep(&next, ","));) {
        const char *term = strsep(&value, "=");
        if (!pmu_set_field(attr, pmu_field(pmu, term), value ? strtoull(value, NULL, 0) : 1))
            return false;
    }
    return type >= 0;
}

bool pmu_encode_alias(struct perf_event_attr *attr, const char *pmu, const char *alias)
{
    char file[PMU_TEXT_SIZE], terms[PMU_TEXT_SIZE];
    snprintf(file, sizeof file, "events/%s", alias);
    return pmu_read(pmu, file, terms) && pmu_encode(attr, pmu, terms);
}
