/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/query/readable.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "viewer/support/containers.h"

struct scale {
    double step;
    const char *units[8]; /* ends with NULL */
};

static const struct scale counts = {1000, {"", " k", " M", " G", " T", " P", " E"}};
static const struct scale bytes = {1024, {" B", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB"}};
static const struct scale times = {1000, {" ns", " us", " ms", " s"}};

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
    snprintf(buffer->text, sizeof buffer->text, "%.*f%s", decimals, number, *unit);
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
        snprintf(buffer->text, sizeof buffer->text, "%" PRIu64, value.integer);
        break;
    case VALUE_ADDRESS:
        snprintf(buffer->text, sizeof buffer->text, "0x%012" PRIx64, value.integer);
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
        snprintf(buffer->text, sizeof buffer->text, "%.0f", value.real);
        break;
    case VALUE_REAL:
        snprintf(buffer->text, sizeof buffer->text,
                 fabs(value.real) >= 1000 && fabs(value.real) < 1e15 ? "%.0f" : "%.4g", value.real);
        break;
    case VALUE_MEAN:
    case VALUE_PERCENT:
        snprintf(buffer->text, sizeof buffer->text, "%.1f%s", value.real,
                 value.kind == VALUE_PERCENT ? "%" : "");
        break;
    }
    return buffer->text;
}
