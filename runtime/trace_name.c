/* SPDX-License-Identifier: MIT */
#include "runtime/trace_name.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "runtime/job.h"
#include "runtime/run.h"

static const char *pattern(void)
{
    return ear_settings.output ? ear_settings.output : "trace.ear";
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

bool ear_output_is_device(void)
{
    return (starts_with(pattern(), "/dev/") && !starts_with(pattern(), "/dev/shm/")) ||
           starts_with(pattern(), "/proc/self/fd/");
}

bool ear_output_folder_is_common(void)
{
    return !memchr(pattern(), '%', (size_t)(basename(pattern()) - pattern()));
}

static bool has_field(char letter)
{
    const char *mark = pattern();
    while ((mark = strchr(mark, '%')) && mark[1] != letter)
        mark += 2;
    return mark;
}

static bool append(char *name, const char *text, size_t length)
{
    size_t used = strlen(name);
    errno = ENAMETOOLONG;
    return snprintf(name + used, PATH_MAX - used, "%.*s", (int)length, text) <
           (int)(PATH_MAX - used);
}

static bool append_field(char *name, char letter, bool is_wild)
{
    char text[HOST_NAME_MAX + 1] = "%";
    if (is_wild && letter != '%')
        snprintf(text, sizeof text, EAR_WILDCARD);
    else if (letter == 'p')
        snprintf(text, sizeof text, "%d", getpid());
    else if (letter == 'r')
        snprintf(text, sizeof text, "%u", ear_job.rank);
    else if (letter == 'h')
        gethostname(text, sizeof text - 1);
    return append(name, text, strlen(text));
}

/* Each of `fields` goes in before a final ".ear", after a dot. */
static bool expand(char *name, const char *fields, bool is_wild)
{
    const char *end = strchr(pattern(), '\0');
    const char *suffix = end - pattern() >= 4 && strcmp(end - 4, ".ear") == 0 ? end - 4 : end;
    bool fits = true;
    name[0] = '\0';
    for (const char *next = pattern(); fits && next < suffix; next++)
        fits = *next == '%' ? append_field(name, *++next, is_wild) : append(name, next, 1);
    for (; fits && *fields && !ear_output_is_device(); fields++)
        fits = append(name, ".", 1) && append_field(name, *fields, is_wild);
    return fits && append(name, suffix, strlen(suffix));
}

static bool needs_rank(void)
{
    return ear_job.is_rank && !has_field('r') && !has_field('p');
}

bool ear_name_trace(char name[PATH_MAX], unsigned choice)
{
    char fields[4];
    snprintf(fields, sizeof fields, "%s%s%s", needs_rank() ? "r" : "", choice > 1 ? "h" : "",
             choice > 0 || (ear_run.is_child && !has_field('p')) ? "p" : "");
    return expand(name, fields, false);
}

void ear_name_all_traces(char name[PATH_MAX])
{
    expand(name, has_field('p') || (ear_job.is_rank && has_field('r')) ? "" : "p", true);
}
