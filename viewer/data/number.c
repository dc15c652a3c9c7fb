/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/data/number.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "viewer/support/containers.h"

#define DIGITS "0123456789"
#define LONGEST_NUMBER 128
#define MINUS_SIGN "\u2212"

/* The bytes of a thousands separator at `text`, if just three digits follow it; else 0. */
static size_t separator_length(const char *text, char decimal_mark)
{
    const char *const separators[] = {
        decimal_mark == '.' ? "," : ".", " ", "'", "\u00a0", "\u202f", "\u2019"};
    for (size_t index = 0; *text && index < ARRAY_SIZE(separators); index++) {
        size_t length = strlen(separators[index]);
        if (strncmp(text, separators[index], length) == 0 && strspn(text + length, DIGITS) == 3)
            return length;
    }
    return 0;
}

double number_from(const char *text, char decimal_mark)
{
    size_t whole_digits = strspn(text, DIGITS);
    if (whole_digits > 0 && whole_digits <= DBL_DIG && !text[whole_digits])
        return (double)strtoll(text, NULL, 10);
    char plain[LONGEST_NUMBER], *end = plain;
    if (strlen(text) >= sizeof plain)
        return NAN;
    if (strncmp(text, MINUS_SIGN, strlen(MINUS_SIGN)) == 0) {
        text += strlen(MINUS_SIGN);
        *end++ = '-';
    } else if (*text == '-' || *text == '+') {
        *end++ = *text++;
    }
    size_t digits = strspn(text, DIGITS), gap = 0;
    bool may_be_grouped = digits > 0 && digits <= 3 && *text != '0';
    do {
        end = mempcpy(end, text + gap, digits);
        text += gap + digits;
        digits = 3;
    } while (may_be_grouped && (gap = separator_length(text, decimal_mark)));
    if (*text == decimal_mark) {
        text++;
        *end++ = '.';
    }
    if (text[strspn(text, DIGITS "eE+-")])
        return NAN;
    memcpy(end, text, strlen(text) + 1);
    double number = strtod(plain, &end);
    return end > plain && !*end && isfinite(number) ? number : NAN;
}

char decimal_mark_of(const char *text)
{
    if (!strpbrk(text, ".,"))
        return 0;
    bool with_point = !isnan(number_from(text, '.')), with_comma = !isnan(number_from(text, ','));
    return (char)(with_point == with_comma ? 0 : with_point ? '.' : ',');
}

bool is_missing_value(const char *text)
{
    static const char *const words[] = {"", "-", "NA", "N/A", "#N/A", "NaN", "null", "None"};
    for (size_t index = 0; index < ARRAY_SIZE(words); index++)
        if (strcasecmp(text, words[index]) == 0)
            return true;
    return false;
}
