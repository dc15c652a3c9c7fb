/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/doctor/checks.h"

#include <stdarg.h>
#include <string.h>

#include "viewer/support/text.h"

void add_check(check_list *checks, enum check_kind kind, const char *name, const char *cure,
               const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *detail = xvasprintf(format, arguments);
    va_end(arguments);
    text_sanitize(detail, false);
    LIST_ADD(*checks, (struct check){kind, name, detail, cure});
}

bool check_works(const check_list *checks, enum check_kind kind, const char *name)
{
    for (size_t index = 0; index < checks->count; index++)
        if (checks->items[index].kind == kind && text_equal(checks->items[index].name, name))
            return !checks->items[index].cure;
    return false;
}

char *library_path(const char *name)
{
    char *program = realpath("/proc/self/exe", NULL);
    if (!program)
        return xstrdup(name);
    for (int level = 0; level < 2 && strchr(program, '/'); level++)
        *strrchr(program, '/') = '\0';
    return reconcat(program, program, "/lib/", name, NULL);
}
