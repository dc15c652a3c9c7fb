/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the gaps between the statements of Fortran, in free or fixed form. */
#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#include "runtime/trace/checksum.h"
#include "viewer/mark/source.h"

#define FIXED_CODE_COLUMN 6
#define FIXED_LAST_COLUMN 72
#define LONGEST_OUTLINE 96

/* Patterns are for a statement's outline: in lower case, with no blanks, strings or label, and
   `^` for each pair of parentheses. A construct's name is gone. */
#define NAME "+([a-z0-9_$])"
#define PREFIXES                                                                                   \
    "*(pure|impure|elemental|recursive|module|@(integer|real|logical|complex|character|double@("   \
    "precision|complex)|type|class)?(^|\\*+([0-9])))"

enum block_kind { BLOCK_DECLARATIONS, BLOCK_STATEMENTS, BLOCK_DIRECTIVE };

struct scanner {
    struct source *source;
    struct source_line *next_gap;
    uint32_t block, branch, procedures;
    nest_list blocks, branches; /* details: the label that ends a loop; the block at an #if */

    /* The statement that is being read. */
    char outline[LONGEST_OUTLINE + 1], quote;
    size_t length, label;
    unsigned depth;
    bool is_continued, is_after_directive, directive_goes_on;
};

static bool matches(const char *text, const char *pattern)
{
    return fnmatch(pattern, text, FNM_EXTMATCH) == 0;
}

static void open_block(struct scanner *scanner, enum block_kind kind, size_t label)
{
    scanner->procedures += kind == BLOCK_STATEMENTS &&
                           scanner->blocks.items[scanner->block].kind == BLOCK_DECLARATIONS;
    scanner->block = nest_add(&scanner->blocks, (struct nest){scanner->block, (int)kind, label});
}

static struct nest close_block(struct scanner *scanner)
{
    struct nest block = scanner->blocks.items[scanner->block];
    scanner->block = block.outer;
    return block;
}

static bool opens_construct(const char *text)
{
    return matches(text,
                   "@(if^then|select@(case|type|rank)^|associate^|block|critical|changeteam^)") ||
           (strncmp(text, "do", 2) == 0 &&
            matches(text, "do*([0-9])?(,)?(" NAME "=*,*|while^|concurrent^*)"));
}

static void follow_statement(struct scanner *scanner, const char *text)
{
    bool is_assignment = strchr(text, '=');
    bool in_declarations = scanner->blocks.items[scanner->block].kind == BLOCK_DECLARATIONS;
    if (opens_construct(text)) {
        if (!scanner->block)
            open_block(scanner, BLOCK_STATEMENTS, 0);
        open_block(scanner, BLOCK_STATEMENTS, text[0] == 'd' ? strtoul(text + 2, NULL, 10) : 0);
    } else if (is_assignment) {
        if (!scanner->block) /* a main program needs no heading */
            open_block(scanner, BLOCK_STATEMENTS, 0);
    } else if (matches(text, "end!(file*)")) {
        close_block(scanner);
    } else if (matches(text, "@(else*|case@(^|default)*|@(type|class)is^*|classdefault*|rank@(^|"
                             "default)*)")) {
        struct nest block = close_block(scanner);
        open_block(scanner, (enum block_kind)block.kind, block.detail);
    } else if (strcmp(text, "contains") == 0) {
        close_block(scanner);
        open_block(scanner, BLOCK_DECLARATIONS, 0);
    } else if (matches(text, "@(where|forall)^") ||
               matches(text, "@(?(abstract)interface*|enum,*|type@(,*|::*|" NAME "))") ||
               (!scanner->block && matches(text, "@(?(sub)module*|blockdata*)"))) {
        open_block(scanner, BLOCK_DECLARATIONS, 0);
    } else if (in_declarations && !strstr(text, "::") &&
               (strstr(text, "function") || strstr(text, "subroutine") ||
                strstr(text, "program")) &&
               matches(text, "@(program" NAME "|" PREFIXES "@(subroutine*|function" NAME "^*))")) {
        open_block(scanner, BLOCK_STATEMENTS, 0);
    }
}

/* For the statement that has just been read. */
static void note_label(struct scanner *scanner, size_t number, bool is_jump)
{
    struct label label = {ear_hash(&number, sizeof number, scanner->procedures),
                          (size_t)(scanner->next_gap - scanner->source->lines.items), is_jump};
    LIST_ADD(scanner->source->labels, label);
}

static void end_statement(struct scanner *scanner)
{
    char *text = scanner->outline;
    text[scanner->length] = '\0';
    size_t name = strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789_");
    if (text[name] == ':' && text[name + 1] != ':')
        text += name + 1;
    if (*text) {
        follow_statement(scanner, text);
        scanner->is_after_directive = false;
    }
    if (scanner->label)
        note_label(scanner, scanner->label, false);
    const char *jump = strstr(text, "goto");
    if (jump && matches(text, "?(if^)goto+([0-9])"))
        note_label(scanner, strtoul(jump + strlen("goto"), NULL, 10), true);
    while (scanner->label && scanner->blocks.items[scanner->block].detail == scanner->label)
        close_block(scanner);
    scanner->length = scanner->label = scanner->depth = 0;
    scanner->quote = '\0';
}

static void add_to_outline(struct scanner *scanner, char byte)
{
    bool is_shown = scanner->depth == 0 && scanner->length < LONGEST_OUTLINE;
    if (scanner->length == 0 && isdigit((unsigned char)byte))
        scanner->label = scanner->label * 10 + (size_t)(byte - '0');
    else if (is_shown)
        scanner->outline[scanner->length++] =
            (char)(byte == '(' ? '^' : tolower((unsigned char)byte));
    scanner->depth -= byte == ')' && scanner->depth > 0;
    scanner->depth += byte == '(';
}

static void read_code(struct scanner *scanner, const char *text, const char *end)
{
    for (; text < end && (scanner->quote || *text != '!'); text++) {
        if (isblank((unsigned char)*text))
            continue;
        scanner->is_continued = *text == '&' && !scanner->source->is_fixed_form;
        if (scanner->quote)
            scanner->quote = (char)(*text == scanner->quote ? '\0' : scanner->quote);
        else if (*text == '"' || *text == '\'')
            scanner->quote = *text;
        else if (*text == ';')
            end_statement(scanner);
        else if (*text != '&')
            add_to_outline(scanner, *text);
    }
}

/* In lower case, without blanks. */
static void squeeze(char words[LONGEST_OUTLINE + 1], const char *text, const char *end)
{
    size_t length = 0;
    for (; text < end && length < LONGEST_OUTLINE; text++)
        if (!isblank((unsigned char)*text))
            words[length++] = (char)tolower((unsigned char)*text);
    words[length] = '\0';
}

static void read_openmp(struct scanner *scanner, struct source_line *line, const char *words)
{
    bool is_in_directive = scanner->blocks.items[scanner->block].kind == BLOCK_DIRECTIVE;
    bool is_end = strncmp(words, "end", 3) == 0;
    const char *name = is_end ? words + 3 : words;
    line->has_code = true;
    if (matches(
            name,
            "*(target|teams|parallel|master|masked)@(do|simd|loop|taskloop|distribute|atomic)*")) {
        line->trails = is_end;
        line->leads = scanner->is_after_directive = !is_end;
    } else if (matches(name, "section!(s*)") && is_in_directive) {
        close_block(scanner);
        open_block(scanner, BLOCK_DIRECTIVE, 0);
    } else if (matches(name, "@(parallel|sections|single|master|masked|critical|workshare|teams|"
                             "scope|ordered|task|target)*") &&
               !matches(
                   name,
                   "@(task@(wait|yield)|target@(update|enter|exit)|ordered@(depend|doacross))*")) {
        if (!is_end)
            open_block(scanner, BLOCK_DIRECTIVE, 0);
        else if (is_in_directive)
            close_block(scanner);
    }
}

static void read_directive(struct scanner *scanner, struct source_line *line, const char *words)
{
    struct nest branch = scanner->branches.items[scanner->branch];
    if (matches(words, "@(#if*|?$earbegin*)")) {
        line->marker = *words == '#' ? MARKER_NONE : MARKER_BEGIN;
        scanner->branch =
            nest_add(&scanner->branches, (struct nest){scanner->branch, 0, scanner->block});
    } else if (matches(words, "#el*") && scanner->branch) {
        scanner->block = (uint32_t)branch.detail;
        scanner->branch = nest_add(&scanner->branches, branch);
    } else if (matches(words, "@(#endif*|?$earend*)")) {
        line->marker = *words == '#' ? MARKER_NONE : MARKER_END;
        scanner->branch = branch.outer;
    } else if (matches(words, "?$omp*")) {
        read_openmp(scanner, line, words + strlen("!$omp"));
    }
}

static bool continues_fixed_line(const struct source_line *line)
{
    const char *text = line->text;
    if (text[0] == '\t')
        return text[1] >= '1' && text[1] <= '9';
    return line->length >= FIXED_CODE_COLUMN && !memchr(text, '\t', FIXED_CODE_COLUMN) &&
           !strchr(" 0", text[FIXED_CODE_COLUMN - 1]);
}

static bool ends_with_ampersand(const struct source_line *line)
{
    size_t length = line->length;
    while (length > 0 && isblank((unsigned char)line->text[length - 1]))
        length--;
    return length > 0 && line->text[length - 1] == '&';
}

/* Of the gaps since the last line that counts, up to the one before `last`. */
static void note_gaps(struct scanner *scanner, struct source_line *last, bool continues)
{
    if (!continues)
        end_statement(scanner);
    bool takes_statements = scanner->blocks.items[scanner->block].kind != BLOCK_DECLARATIONS;
    for (; scanner->next_gap <= last; scanner->next_gap++) {
        scanner->next_gap->block = takes_statements ? scanner->block : 0;
        scanner->next_gap->branch = scanner->branch;
        scanner->next_gap->is_between_statements = !continues && !scanner->is_after_directive;
    }
}

static void read_code_line(struct scanner *scanner, struct source_line *line, bool continues)
{
    const char *text = line->text, *end = text + line->length;
    bool is_fixed = scanner->source->is_fixed_form;
    line->has_code = true;
    if (is_fixed && *text != '\t')
        end = MIN(end, text + FIXED_LAST_COLUMN);
    if (is_fixed && continues)
        text += *text == '\t' ? 2 : FIXED_CODE_COLUMN;
    read_code(scanner, text, end);
}

static bool is_declaration(const char *words)
{
    return (matches(words, "@(use|implicit)*") && !strchr(words, '=')) ||
           (strstr(words, "::") &&
            matches(
                words,
                "@(integer|real|logical|complex|character|double|type|class)*([!=;])::*([!;])"));
}

static void read_line(struct scanner *scanner, struct source_line *line)
{
    char words[LONGEST_OUTLINE + 1];
    squeeze(words, line->text, line->text + line->length);
    bool is_fixed = scanner->source->is_fixed_form;
    bool is_remark = !*words || strchr("!#", *words) || (is_fixed && strchr("cC*", *line->text));
    bool is_openmp = is_remark && matches(words, "?$omp*");
    if (is_remark && !is_openmp && !matches(words, "@(#*|?$ear*)"))
        return;
    bool continues = is_fixed ? (!is_remark || is_openmp) && continues_fixed_line(line)
                              : scanner->is_continued || scanner->directive_goes_on;
    note_gaps(scanner, line, continues);
    scanner->directive_goes_on = is_openmp && ends_with_ampersand(line);
    if (is_openmp && continues && line > scanner->source->lines.items)
        line->leads = line[-1].leads;
    else if (is_remark)
        read_directive(scanner, line, words);
    else
        read_code_line(scanner, line, continues);
    line->has_code &= is_remark || continues || !is_declaration(words);
}

void scan_fortran(struct source *source)
{
    struct source_line *lines = source->lines.items, *last = lines + source->lines.count - 1;
    struct scanner scanner = {.source = source, .next_gap = lines};
    nest_add(&scanner.blocks, (struct nest){0});
    nest_add(&scanner.branches, (struct nest){0});
    for (struct source_line *line = lines; line < last; line++)
        read_line(&scanner, line);
    note_gaps(&scanner, last, false);
    free(scanner.blocks.items);
    free(scanner.branches.items);
}
