/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Making untrusted text safe to show, measuring it, and reading numbers from it. */
#ifndef EARVIEW_SUPPORT_TEXT_H
#define EARVIEW_SUPPORT_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Leaves valid UTF-8 with no control or direction characters: their bytes become '?'. */
void text_sanitize(char *text, bool keep_newlines);

/* Steps over one character. A byte that is not UTF-8 reads as a control character. */
wchar_t text_next(const char **text);

/* In terminal cells. */
int text_width(const char *text);

/* The length in bytes of the longest start of `text` that fits in `width` cells. */
size_t text_fit(const char *text, int width);

/* NULL equals nothing. */
bool text_equal(const char *a, const char *b);

/* As strsep, but without the spaces that people type around an item. */
char *text_next_item(char **list, const char *separator);

/* Writes at least `least` digits, and no NUL; returns their end. Many times as fast as printf. */
static inline char *text_digits(char *out, uint64_t number, unsigned base, int least)
{
    int count = 1;
    for (uint64_t rest = number; rest >= base; rest /= base)
        count++;
    char *end = out + (count > least ? count : least);
    for (char *digit = end; digit > out; number /= base)
        *--digit = "0123456789abcdef"[number % base];
    return end;
}

/* These read the whole of `text`, and take no sign. */
bool parse_number(const char *text, uint64_t *number); /* decimal, or hex after 0x */
bool parse_hex(const char *text, uint64_t *number);    /* 0x is optional */
bool parse_size(const char *text, uint64_t *bytes);    /* 64, 4K, 2MiB */
bool parse_time(const char *text, uint64_t *ns);       /* 1.5 (seconds), 20ms, 5us, 100ns */

/* Gives the position of `text` among `choices`, which spaces separate. Returns NULL, or a message
   that the caller frees. The shell's completion reads the choices from it. */
char *parse_choice(int *choice, const char *kind, const char *choices, const char *text);

#endif
