/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/support/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <wchar.h>

#include "runtime/spelling.h"
#include "viewer/support/containers.h"

#define NOT_UTF8 L'\x7f'

/* Not mbrtowc: a trace is UTF-8 whatever the locale. */
wchar_t text_next(const char **text)
{
    static const wchar_t smallest[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*text)++;
    if (bytes[0] < 0x80)
        return bytes[0];
    if (bytes[0] < 0xc0 || bytes[0] > 0xf4)
        return NOT_UTF8;

    int following = 1 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    wchar_t character = bytes[0] & (0x3f >> following);
    for (int index = 1; index <= following; index++) {
        if ((bytes[index] & 0xc0) != 0x80)
            return NOT_UTF8;
        character = character << 6 | (bytes[index] & 0x3f);
    }
    bool surrogate = character >= 0xd800 && character <= 0xdfff;
    if (character < smallest[following] || character > 0x10ffff || surrogate)
        return NOT_UTF8;
    *text += following;
    return character;
}

static bool is_control(wchar_t character)
{
    return character < 0x20 || (character >= 0x7f && character < 0xa0) ||
           (character >= 0x2028 && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}

void text_sanitize(char *text, bool keep_newlines)
{
    while (*text) {
        const char *next = text;
        wchar_t character = text_next(&next);
        size_t length = (size_t)(next - text);
        if (is_control(character) && !(keep_newlines && character == '\n'))
            memset(text, '?', length);
        text += length;
    }
}

static int next_width(const char **text)
{
    if (**text >= ' ' && **text <= '~') {
        ++*text;
        return 1;
    }
    int width = wcwidth(text_next(text));
    return width < 0 ? 1 : width;
}

int text_width(const char *text)
{
    int width = 0;
    while (*text)
        width += next_width(&text);
    return width;
}

size_t text_fit(const char *text, int width)
{
    const char *end = text;
    for (const char *next = text; *next; end = next) {
        width -= next_width(&next);
        if (width < 0)
            break;
    }
    return (size_t)(end - text);
}

bool text_equal(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}

char *text_next_item(char **list, const char *separator)
{
    char *item = strsep(list, separator);
    item += strspn(item, " ");
    for (size_t length = strlen(item); length > 0 && item[length - 1] == ' ';)
        item[--length] = '\0';
    return item;
}

/* Returns what follows the number, or NULL if there is no number. */
static const char *read_digits(const char *text, int base, uint64_t *number)
{
    if (!text || !isxdigit((unsigned char)*text))
        return NULL;
    char *end = NULL;
    errno = 0;
    *number = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : base);
    return errno || end == text ? NULL : end;
}

bool parse_number(const char *text, uint64_t *number)
{
    return text_equal(read_digits(text, 10, number), "");
}

bool parse_hex(const char *text, uint64_t *number)
{
    return text_equal(read_digits(text, 16, number), "");
}

bool parse_size(const char *text, uint64_t *bytes)
{
    static const char prefixes[] = "KMGT";
    const char *unit = read_digits(text, 10, bytes);
    if (!unit)
        return false;
    unit += strspn(unit, " ");
    const char *prefix = *unit ? strchr(prefixes, toupper((unsigned char)*unit)) : NULL;
    if (prefix) {
        unit++;
        if (__builtin_mul_overflow(*bytes, (uint64_t)1024 << 10 * (prefix - prefixes), bytes))
            return false;
    }
    return !*unit || strcasecmp(unit, "B") == 0 || strcasecmp(unit, "iB") == 0;
}

bool parse_time(const char *text, uint64_t *ns)
{
    static const struct {
        const char *name;
        double ns;
    } units[] = {{"", 1e9}, {"s", 1e9}, {"ms", 1e6}, {"us", 1e3}, {"ns", 1}};
    char *unit = NULL;
    double number = strtod(text, &unit);
    if (unit == text || !(number >= 0))
        return false;
    for (size_t index = 0; index < ARRAY_SIZE(units); index++) {
        if (text_equal(unit, units[index].name)) {
            double rounded = number * units[index].ns + 0.5;
            *ns = rounded < 0x1p63 ? (uint64_t)rounded : INT64_MAX;
            return true;
        }
    }
    return false;
}

char *parse_choice(int *choice, const char *kind, const char *choices, const char *text)
{
    *choice = 0;
    for (const char *word = choices; *word; ++*choice) {
        size_t length = strcspn(word, " ");
        if (length == strlen(text) && strncasecmp(word, text, length) == 0)
            return NULL;
        word += length + (word[length] == ' ');
    }
    *choice = 0;
    return xasprintf("unknown %s '%s'%s; choose from: %s", kind, text,
                     ear_suggest(text, choices, "").text, choices);
}
