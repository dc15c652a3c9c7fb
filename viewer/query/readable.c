/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/query/readable.h"

#include <math.h>
#include <stdio.h>

#include "viewer/support/containers.h"
#include "viewer/support/text.h"
#include <string.h>

struct scale {
    double step;
    const char *units[8]; /* ends with NULL */
};

static const struct scale counts = {1000, {"", " k", " M", " G", " T", " P", " E"}};
static const struct scale bytes = {1024, {" B", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB"}};
static const struct scale times = {1000, {" ns", " us", " ms", " s"}};

/* As "%.*f%s", with up to two decimals. A long double holds the product exactly. */
static void write_fixed(struct number_text *buffer, double number, int decimals, const char *unit)
{
    if (!(fabs(number) < 1e15)) {
        snprintf(buffer->text, sizeof buffer->text, "%.*f%s", decimals, number, unit);
        return;
    }
    uint64_t scale = decimals == 0 ? 1 : decimals == 1 ? 10 : 100;
    uint64_t parts = (uint64_t)llrintl(fabsl(number) * scale);
    char *end = text_digits(stpcpy(buffer->text, signbit(number) ? "-" : ""), parts / scale, 10, 1);
    if (decimals > 0)
        end = text_digits(stpcpy(end, "."), parts % scale, 10, decimals);
    stpcpy(end, unit);
}

/* Three digits, or fewer if those are exact and `exact` allows it. */
static void write_scaled(struct number_text *buffer, double number, const struct scale *scale,
                         bool exact)
{
    const char *const *unit = scale->units;
    for (; fabs(number) >= scale->step - 0.5 && unit[1]; unit++)
        number /= scale->step;
    int decimals = (fabs(number) < 99.95) + (fabs(number) < 9.995);
    if (unit == scale->units || (exact && number == floor(number)))
        decimals = 0;
    write_fixed(buffer, number, decimals, *unit);
}

/* The locale's grouping would vanish under LC_ALL=C. */
static const char *write_grouped(struct number_text *buffer, uint64_t number)
{
    char *start = buffer->text + sizeof buffer->text - 1;
    *start = '\0';
    for (int digits = 0; number > 0 || digits == 0; digits++, number /= 10) {
        if (digits > 0 && digits % 3 == 0)
            *--start = ',';
        *--start = (char)('0' + number % 10);
    }
    return start;
}

char *write_address(char *out, uint64_t address)
{
    return text_digits(stpcpy(out, "0x"), address, 16, 12);
}

const char *value_readable(struct value value, struct number_text *buffer)
{
    switch (value.kind) {
    case VALUE_UNKNOWN:
        return "-";
    case VALUE_TEXT:
        return value.text;
    case VALUE_BOOLEAN:
        return value.integer ? "yes" : "no";
    case VALUE_COUNT:
        return write_grouped(buffer, value.integer);
    case VALUE_ID:
        *text_digits(buffer->text, value.integer, 10, 1) = '\0';
        break;
    case VALUE_ADDRESS:
        *write_address(buffer->text, value.integer) = '\0';
        break;
    case VALUE_SIZE:
    case VALUE_TRAFFIC:
        write_scaled(buffer, value_number(value), &bytes, value.kind == VALUE_SIZE);
        break;
    case VALUE_NANOSECONDS:
        write_scaled(buffer, value_number(value), &times, false);
        break;
    case VALUE_ESTIMATE:
        write_scaled(buffer, value.real, &counts, false);
        break;
    case VALUE_READING:
        write_fixed(buffer, value.real, 0, "");
        break;
    case VALUE_REAL:
        snprintf(buffer->text, sizeof buffer->text,
                 fabs(value.real) >= 1000 && fabs(value.real) < 1e15 ? "%.0f" : "%.4g", value.real);
        break;
    case VALUE_MEAN:
    case VALUE_PERCENT:
        write_fixed(buffer, value.real, 1, value.kind == VALUE_PERCENT ? "%" : "");
        break;
    }
    return buffer->text;
}
