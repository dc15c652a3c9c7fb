/* SPDX-License-Identifier: MIT */
/* Guesses what a mistyped word was meant to be. For the runtime, the plugin and the viewer. */
#ifndef EAR_SPELLING_H
#define EAR_SPELLING_H

#include <stdio.h>
#include <string.h>

enum { EAR_LONGEST_WORD = 48, EAR_MOST_SLIPS = 2 };

struct ear_hint {
    char text[EAR_LONGEST_WORD + 32];
};

static inline int ear_same_letter(char a, char b)
{
    return a == b || ((a | 32) == (b | 32) && (a | 32) >= 'a' && (a | 32) <= 'z') ||
           (a == '-' && b == '_') || (a == '_' && b == '-');
}

/* Whether `slips` letters added, dropped, changed or swapped can make the two alike. */
static inline int ear_is_near(const char *a, const char *b, size_t slips)
{
    for (; *a && ear_same_letter(*a, *b); a++)
        b++;
    if (!*a || !*b)
        return strlen(a) + strlen(b) <= slips;
    return slips > 0 && (ear_is_near(a + 1, b, slips - 1) || ear_is_near(a, b + 1, slips - 1) ||
                         ear_is_near(a + 1, b + 1, slips - 1) ||
                         (a[1] && ear_same_letter(a[0], b[1]) && ear_same_letter(a[1], b[0]) &&
                          ear_is_near(a + 2, b + 2, slips - 1)));
}

/* Gives " (did you mean 'PREFIXword'?)", or "" if none is near. Spaces or commas separate the
   choices. Failing a word within a slip or two, it takes one that holds all that was typed. */
static inline struct ear_hint ear_suggest(const char *typed, const char *choices,
                                          const char *prefix)
{
    struct ear_hint hint = {""};
    size_t length = strlen(typed);
    for (size_t slips = 0; slips <= EAR_MOST_SLIPS + 1; slips++)
        for (const char *next = choices; *(next += strspn(next, ", "));
             next += strcspn(next, ", ")) {
            char word[EAR_LONGEST_WORD];
            snprintf(word, sizeof word, "%.*s", (int)strcspn(next, ", "), next);
            if (slips > EAR_MOST_SLIPS
                    ? length >= 4 && strstr(word, typed)
                    : 3 * slips <= length + 1 && ear_is_near(typed, word, slips)) {
                snprintf(hint.text, sizeof hint.text, " (did you mean '%.8s%s'?)", prefix, word);
                return hint;
            }
        }
    return hint;
}

#endif
