/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the gaps between the statements of C and C++, without preprocessing. */
#include "runtime/trace/checksum.h"
#include "viewer/mark/c_tokens.h"

/* A brace in an expression or a declaration leaves its statement open when it closes. */
enum { TAKES_STATEMENTS = 1, ENDS_STATEMENT = 2 };

/* What is known of the statement or declaration that is being read. */
struct statement {
    unsigned tokens, depth; /* of parentheses */
    unsigned open_dos, collapsed_loops;
    bool has_parameters, has_assignment, is_label, is_after_directive, has_rigid_block;
    struct token last;
};

/* Each branch of a conditional starts from the same one. */
struct position {
    uint32_t block, function; /* the second is the outermost block that takes statements */
    struct statement statement;
};

struct scanner {
    struct source *source;
    const char *text;
    size_t line;
    size_t first_gap; /* of those since the last token of code */
    struct position at;
    uint32_t branch;
    nest_list blocks, branches;
    LIST(struct position) saved; /* by the detail of a nest */
};

static struct source_line *line_at(struct scanner *scanner, const char *text)
{
    struct source_line *lines = scanner->source->lines.items;
    while (scanner->line + 1 < scanner->source->lines.count &&
           lines[scanner->line + 1].text <= text)
        scanner->line++;
    return &lines[scanner->line];
}

static size_t save(struct scanner *scanner)
{
    LIST_ADD(scanner->saved, scanner->at);
    return scanner->saved.count - 1;
}

static bool takes_statements(const struct scanner *scanner)
{
    return scanner->blocks.items[scanner->at.block].kind & TAKES_STATEMENTS;
}

static void end_statement(struct statement *statement)
{
    *statement = (struct statement){.open_dos = statement->open_dos, .last = statement->last};
}

static int kind_of_brace(const struct scanner *scanner)
{
    const struct statement *head = &scanner->at.statement;
    bool in_expression = head->depth > 0 || head->has_assignment;
    if (token_is(head->last, "= , ( return") && head->tokens > 0)
        return 0;
    if (head->has_rigid_block || head->collapsed_loops > 0)
        return ENDS_STATEMENT;
    if (token_is(head->last, "]") && (in_expression || takes_statements(scanner)))
        return TAKES_STATEMENTS;
    if (head->has_parameters || token_is(head->last, ") else do try") ||
        (head->tokens == 0 && (takes_statements(scanner) || token_is(head->last, "}"))))
        return TAKES_STATEMENTS | (in_expression ? 0 : ENDS_STATEMENT);
    return takes_statements(scanner) || in_expression ? 0 : ENDS_STATEMENT;
}

static void read_brace(struct scanner *scanner, bool opens)
{
    struct position *at = &scanner->at;
    struct nest block = scanner->blocks.items[at->block];
    if (opens) {
        struct statement inner = {.collapsed_loops = at->statement.collapsed_loops};
        at->block = nest_add(&scanner->blocks,
                             (struct nest){at->block, kind_of_brace(scanner), save(scanner)});
        at->statement = inner;
        if (!at->function && takes_statements(scanner))
            at->function = at->block;
    } else if (at->block) {
        *at = scanner->saved.items[block.detail];
        at->statement.tokens++;
        if (block.kind & ENDS_STATEMENT)
            end_statement(&at->statement);
    }
}

static void read_within_statement(struct statement *statement, struct token token)
{
    bool is_outermost = statement->depth == 0;
    if (token_is(token, "(")) {
        statement->has_parameters |=
            is_outermost && !token_is(statement->last, "alignas _Alignas __attribute__ decltype");
        statement->depth++;
    }
    statement->depth -= token_is(token, ")") && statement->depth > 0;
    statement->has_assignment |= is_outermost && token_is(token, "= return");
    statement->is_label |= statement->tokens == 0 && token_is(token, "case");
    statement->open_dos += token_is(token, "do");
    statement->open_dos -= statement->open_dos > 0 && statement->tokens == 0 &&
                           token_is(token, "while") && token_is(statement->last, "; }");
    statement->collapsed_loops -= statement->collapsed_loops > 0 && token_is(token, "for");
    statement->tokens++;
}

static void note_label(struct scanner *scanner, struct token name, bool is_jump)
{
    struct label label = {ear_hash(name.text, name.length, scanner->at.function), scanner->line + 1,
                          is_jump};
    LIST_ADD(scanner->source->labels, label);
}

static void read_code(struct scanner *scanner, struct token token)
{
    struct statement *statement = &scanner->at.statement;
    struct source_line *line = line_at(scanner, token.text);
    line->has_code = true;
    for (; scanner->first_gap <= scanner->line; scanner->first_gap++)
        if (token_is(token, "else catch ,"))
            scanner->source->lines.items[scanner->first_gap].is_between_statements = false;

    bool is_label = token_is(token, ":") && (statement->is_label || statement->tokens == 1);
    line->is_jump_target |=
        is_label && (statement->is_label || token_is(statement->last, "default"));
    if (is_label && !statement->is_label)
        note_label(scanner, statement->last, false);
    else if (token_is(statement->last, "goto"))
        note_label(scanner, token, true);
    if (token_is(token, "{ }"))
        read_brace(scanner, *token.text == '{');
    else if (statement->depth == 0 && (is_label || token_is(token, ";")))
        end_statement(statement);
    else
        read_within_statement(statement, token);
    statement->last = token;
}

static void enter_branch(struct scanner *scanner, uint32_t outer, size_t position)
{
    scanner->branch = nest_add(&scanner->branches, (struct nest){outer, 0, position});
}

#define MOST_WORDS 64

/* `words` follow `#pragma`. */
static void read_pragma(struct scanner *scanner, struct source_line *line,
                        const struct token *words)
{
    struct statement *next = &scanner->at.statement;
    if (token_is(words[0], "ear") && token_is(words[1], "begin")) {
        line->marker = MARKER_BEGIN;
        enter_branch(scanner, scanner->branch, save(scanner));
    } else if (token_is(words[0], "ear") && token_is(words[1], "end")) {
        line->marker = MARKER_END;
        scanner->branch = scanner->branches.items[scanner->branch].outer;
    } else if (token_is(words[0], "omp acc")) {
        line->has_code = true;
        line->leads = !token_is(
            words[1],
            "barrier taskwait taskyield flush cancel cancellation threadprivate declare end");
    } else {
        line->leads = token_is(words[0], "unroll ivdep") ||
                      (token_is(words[0], "GCC") && token_is(words[1], "unroll ivdep novector"));
    }
    next->is_after_directive |= line->leads;
    for (const struct token *word = words; line->leads && word[0].length; word++) {
        next->has_rigid_block |= token_is(*word, "sections atomic");
        if (token_is(*word, "collapse ordered") && token_is(word[1], "(") && word[2].length)
            next->collapsed_loops = (unsigned)strtoul(word[2].text, NULL, 10);
    }
}

static struct token read_directive(struct scanner *scanner)
{
    struct source_line *line = line_at(scanner, scanner->text - 1);
    struct token words[MOST_WORDS + 3] = {{0}}, token;
    for (size_t count = 0; (token = next_token(&scanner->text)).kind > TOKEN_LINE_END;)
        if (count < MOST_WORDS)
            words[count++] = token;

    struct nest branch = scanner->branches.items[scanner->branch];
    if (token_is(words[0], "if ifdef ifndef")) {
        enter_branch(scanner, scanner->branch, save(scanner));
    } else if (token_is(words[0], "else elif elifdef elifndef") && scanner->branch) {
        scanner->at = scanner->saved.items[branch.detail];
        enter_branch(scanner, branch.outer, branch.detail);
    } else if (token_is(words[0], "endif")) {
        scanner->branch = branch.outer;
    } else if (token_is(words[0], "pragma")) {
        read_pragma(scanner, line, words + 1);
    }
    const struct source_line *last = line_at(scanner, token.text - (token.kind == TOKEN_END));
    for (struct source_line *rest = line + 1; rest <= last; rest++) {
        rest->marker = line->marker ? MARKER_CONTINUED : MARKER_NONE;
        rest->leads = line->leads;
    }
    return token;
}

static void note_gap(struct scanner *scanner)
{
    const struct statement *statement = &scanner->at.statement;
    struct source_line *line = line_at(scanner, scanner->text);
    line->block = takes_statements(scanner) ? scanner->at.block : 0;
    line->branch = scanner->branch;
    line->is_between_statements =
        statement->tokens == 0 && statement->open_dos == 0 && !statement->is_after_directive;
}

void scan_c(struct source *source)
{
    struct scanner scanner = {.source = source, .text = source->lines.items[0].text};
    nest_add(&scanner.blocks, (struct nest){0});
    nest_add(&scanner.branches, (struct nest){0});
    bool starts_line = true;
    for (struct token token; (token = next_token(&scanner.text)).kind != TOKEN_END;) {
        if (starts_line && token_is(token, "#"))
            token = read_directive(&scanner);
        else if (token.kind != TOKEN_LINE_END)
            read_code(&scanner, token);
        starts_line = token.kind == TOKEN_LINE_END;
        if (starts_line)
            note_gap(&scanner);
    }
    free(scanner.blocks.items);
    free(scanner.branches.items);
    free(scanner.saved.items);
}
