/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/query/value.h"

#include <string.h>

int value_compare(struct value a, struct value b)
{
    if (a.kind != b.kind)
        return COMPARE(a.kind, b.kind);
    if (a.kind == VALUE_TEXT)
        return a.text == b.text ? 0 : strverscmp(a.text, b.text);
    return a.kind >= VALUE_ESTIMATE ? COMPARE(a.real, b.real) : COMPARE(a.integer, b.integer);
}
