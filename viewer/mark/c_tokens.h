/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Cuts C or C++ into tokens, as far as finding its statements needs. */
#ifndef EARVIEW_MARK_C_TOKENS_H
#define EARVIEW_MARK_C_TOKENS_H

#include "viewer/mark/source.h"

enum token_kind {
    TOKEN_END,
    TOKEN_LINE_END, /* not one that is escaped, or in a comment or raw string */
    TOKEN_WORD,
    TOKEN_OTHER
};

struct token {
    enum token_kind kind;
    const char *text;
    size_t length;
};

/* Moves `text` past the token. */
struct token next_token(const char **text);

/* Whether it is one of these, which have spaces between them. */
bool token_is(struct token token, const char *spellings);

#endif
