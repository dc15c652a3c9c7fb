/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/mark/c_tokens.h"

#include <ctype.h>
#include <string.h>

#define LONGEST_DELIMITER 16

static size_t line_end_at(const char *text)
{
    return text[0] == '\r' && text[1] == '\n' ? 2 : *text == '\r' || *text == '\n';
}

/* GCC allows blanks after the backslash. */
static size_t splice_at(const char *text)
{
    size_t length = *text == '\\' ? 1 + strspn(text + 1, " \t") : 0;
    return length && line_end_at(text + length) ? length + line_end_at(text + length) : 0;
}

static const char *skip_space(const char *text)
{
    for (;;) {
        text += strspn(text, " \t\f\v");
        if (splice_at(text)) {
            text += splice_at(text);
        } else if (text[0] == '/' && text[1] == '*') {
            const char *close = strstr(text + 2, "*/");
            text = close ? close + 2 : strchr(text, '\0');
        } else if (text[0] == '/' && text[1] == '/') {
            while (*text && !line_end_at(text))
                text += MAX(splice_at(text), 1);
        } else {
            return text;
        }
    }
}

static const char *skip_quoted(const char *text)
{
    char quote = *text++;
    while (*text && *text != quote && !line_end_at(text))
        text += splice_at(text) ? splice_at(text) : *text == '\\' && text[1] ? 2 : 1;
    return text + (*text == quote);
}

static const char *skip_raw_string(const char *quote)
{
    char close[LONGEST_DELIMITER + 3];
    int length = 0;
    while (length < LONGEST_DELIMITER && !strchr("( \r\n", quote[length + 1]))
        length++;
    if (quote[length + 1] != '(')
        return skip_quoted(quote);
    snprintf(close, sizeof close, ")%.*s\"", length, quote + 1);
    const char *end = strstr(quote, close);
    return end ? end + strlen(close) : strchr(quote, '\0');
}

static bool is_in_word(char byte)
{
    return byte & 0x80 || isalnum((unsigned char)byte) || byte == '_' || byte == '$';
}

struct token next_token(const char **text)
{
    const char *start = skip_space(*text), *end = start + 1;
    enum token_kind kind = TOKEN_OTHER;
    if (!*start || line_end_at(start)) {
        kind = *start ? TOKEN_LINE_END : TOKEN_END;
        end = start + line_end_at(start);
    } else if (is_in_word(*start)) {
        kind = TOKEN_WORD;
        bool is_number = isdigit((unsigned char)*start);
        while (is_in_word(*end) || (is_number && *end == '\'' && is_in_word(end[1])))
            end++;
        if (*end == '"' &&
            token_is((struct token){kind, start, (size_t)(end - start)}, "R LR uR UR u8R"))
            end = skip_raw_string(end);
    } else if (*start == '"' || *start == '\'') {
        end = skip_quoted(start);
    } else if (start[0] == ':' && start[1] == ':') {
        end++;
    }
    *text = end;
    return (struct token){kind, start, (size_t)(end - start)};
}

bool token_is(struct token token, const char *spellings)
{
    for (size_t length; (length = strcspn(spellings, " "));
         spellings += length + !!spellings[length])
        if (length == token.length && memcmp(spellings, token.text, length) == 0)
            return true;
    return false;
}
