/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "scanner.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";
/* A number with no more digits than these is sure to fit. */
enum { SAFE_INTEGER_DIGITS = 18, SAFE_MANTISSA_DIGITS = 200, SAFE_EXPONENT_DIGITS = 2 };

bool scanner_open(struct scanner *scanner, const char *path)
{
    *scanner = (struct scanner){.path = path, .file = strcmp(path, "-") ? fopen(path, "r") : stdin};
    if (!scanner->file)
        perror(path);
    return scanner->file;
}

void scanner_close(struct scanner *scanner)
{
    free(scanner->buffer);
    fclose(scanner->file);
}

bool scanner_reject(const struct scanner *scanner, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%zu: ", scanner->path, scanner->line_number ? scanner->line_number : 1);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return false;
}

bool scanner_failed(const struct scanner *scanner)
{
    return scanner->saw_binary || !feof(scanner->file);
}

bool scanner_reject_end(const struct scanner *scanner, const char *expected)
{
    if (scanner->saw_binary)
        return scanner_reject(scanner, "found a zero byte; the file must be uncompressed text, in "
                                       "ASCII or UTF-8");
    if (scanner_failed(scanner))
        return scanner_reject(scanner, "%s", strerror(errno));
    return scanner_reject(scanner, "expected %s, but the file ends", expected);
}

static bool reject_word(const struct scanner *scanner, const char *expected, char *word)
{
    if (!*word)
        return scanner_reject(scanner, "expected %s, but the line ends", expected);
    for (char *c = word; *c; c++)
        if (!isprint((unsigned char)*c))
            *c = '?';
    return scanner_reject(scanner, "expected %s, found '%.40s'", expected, word);
}

static bool is_blank(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static char *skip_blanks(char *text)
{
    while (is_blank(*text))
        text++;
    return text;
}

static bool fill_buffer(struct scanner *scanner)
{
    ssize_t length = getline(&scanner->buffer, &scanner->capacity, scanner->file);
    if (length < 0)
        return false;
    scanner->next_line = scanner->buffer;
    scanner->buffer_end = scanner->buffer + length;
    size_t mark = strlen(BYTE_ORDER_MARK);
    if (scanner->line_number == 0 && strncmp(scanner->buffer, BYTE_ORDER_MARK, mark) == 0)
        scanner->next_line += mark;
    return true;
}

bool scanner_next_line(struct scanner *scanner)
{
    while (scanner->next_line != scanner->buffer_end || fill_buffer(scanner)) {
        char *line = scanner->next_line;
        char *end = line + strcspn(line, "\r\n");
        scanner->line_number++;
        if (!*end && end != scanner->buffer_end) {
            scanner->saw_binary = true;
            return false;
        }
        scanner->next_line = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
        *end = '\0';
        scanner->unread = skip_blanks(line);
        if (*scanner->unread)
            return true;
    }
    return false;
}

/* The empty string at the end of the line. */
static char *next_word(struct scanner *scanner)
{
    char *word = skip_blanks(scanner->unread);
    char *end = word;
    while (*end && !is_blank(*end))
        end++;
    scanner->unread = end + (*end != '\0');
    *end = '\0';
    return word;
}

bool scanner_line_end(struct scanner *scanner)
{
    char *word = next_word(scanner);
    return !*word || *word == '%' || reject_word(scanner, "the end of the line", word);
}

int scanner_keyword(struct scanner *scanner, const char *what, const char *const *choices)
{
    char *word = next_word(scanner);
    for (int i = 0; choices[i]; i++)
        if (strcasecmp(word, choices[i]) == 0)
            return i;
    reject_word(scanner, what, word);
    return -1;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

bool scanner_integer(struct scanner *scanner, const char *what, long low, long high, long *value)
{
    char *word = next_word(scanner);
    char *end = word;
    long number = 0;
    for (; is_digit(*end) && end < word + SAFE_INTEGER_DIGITS; end++)
        number = 10 * number + (*end - '0');
    bool overflows = false;
    if (*end) {
        errno = 0;
        number = strtol(word, &end, 10);
        overflows = errno != 0;
    }
    *value = number;
    if (end == word || *end)
        return reject_word(scanner, what, word);
    if (overflows || number < low || number > high)
        return scanner_reject(scanner, "expected %s from %ld to %ld, found %.40s", what, low, high,
                              word);
    return true;
}

/* Steps over a sign and up to `most` digits, of which there must be one. */
static bool skip_signed_digits(const char **text, int most)
{
    const char *first = *text + (**text == '-' || **text == '+');
    for (*text = first; is_digit(**text) && *text < first + most;)
        ++*text;
    return *text != first;
}

/* Recognizes the usual spellings of a finite number, at a fraction of the cost of strtod(). */
static bool is_plain_number(const char *text)
{
    if (!skip_signed_digits(&text, SAFE_MANTISSA_DIGITS))
        return false;
    if (*text == '.')
        for (text++; is_digit(*text);)
            text++;
    if (*text != 'e' && *text != 'E')
        return !*text;
    text++;
    return skip_signed_digits(&text, SAFE_EXPONENT_DIGITS) && !*text;
}

const char *scanner_real(struct scanner *scanner, const char *what)
{
    char *word = next_word(scanner);
    if (is_plain_number(word))
        return word;
    char *end;
    double value = strtod(word, &end);
    if (end != word && (*end == 'D' || *end == 'd')) {
        /* Fortran writes 1.5D+03. */
        *end = 'E';
        value = strtod(word, &end);
    }
    if (end != word && !*end && isfinite(value))
        return word;
    reject_word(scanner, what, word);
    return NULL;
}
