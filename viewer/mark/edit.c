/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/mark/edit.h"

#include <string.h>

#include "viewer/support/text.h"

static const struct source_line *line_number(const struct source *source, size_t number)
{
    return &source->lines.items[number - 1];
}

static bool is_in(struct line_range range, size_t number)
{
    return number >= range.from && number <= range.to;
}

/* NULL if no goto outside the range names a label in it. */
static char *explain_jump(const struct source *source, struct line_range range)
{
    size_t jump = 0, target = 0;
    for (size_t index = 0; index < source->labels.count; index++) {
        const struct label *label = &source->labels.items[index];
        if (index > 0 && label->key != label[-1].key)
            jump = target = 0;
        if (label->is_jump != is_in(range, label->line))
            *(label->is_jump ? &jump : &target) = label->line;
        if (jump && target)
            return xasprintf("the goto on line %zu would jump into the region, to line %zu", jump,
                             target);
    }
    return NULL;
}

/* NULL if the gaps before and after the range can take markers. */
static char *explain_cut(const struct source *source, struct line_range range)
{
    const struct source_line *first = line_number(source, range.from),
                             *after = line_number(source, range.to + 1);
    if (!first->block || !first->is_between_statements)
        return xasprintf("line %zu does not start a statement in a function's block", range.from);
    if (after->block == first->block && after->branch != first->branch)
        return xasprintf("lines %zu-%zu cut an #if or another region", range.from, range.to);
    if (after->block == first->block && after->is_between_statements)
        return NULL;
    for (size_t next = range.to + 1; next <= source->lines.count; next++) {
        const struct source_line *line = line_number(source, next);
        if (line->block == first->block && line->branch == first->branch &&
            line->is_between_statements)
            return xasprintf("lines %zu-%zu cut a block or a statement; %zu-%zu would be whole",
                             range.from, range.to, range.from, next - 1);
    }
    return xasprintf("lines %zu-%zu cut a block: the one that holds line %zu ends among them",
                     range.from, range.to, range.from);
}

char *fit_region(const struct source *source, struct line_range *range)
{
    size_t last = source->lines.count - 1;
    if (range->to > last)
        return xasprintf("there is no line %zu; the last is %zu", range->to, last);
    for (size_t above = range->from;
         above > 1 && !line_number(source, range->from)->is_between_statements;) {
        const struct source_line *line = line_number(source, --above);
        if (line->has_code && !line->leads)
            break;
        if (line->is_between_statements && line->branch == line_number(source, range->from)->branch)
            range->from = above;
    }
    if (line_number(source, range->to + 1)->trails)
        range->to++;
    char *error = explain_cut(source, *range);
    if (error || (error = explain_jump(source, *range)))
        return error;

    bool has_code = false;
    const struct source_line *first = line_number(source, range->from);
    for (size_t number = range->from; number <= range->to; number++) {
        const struct source_line *line = line_number(source, number);
        has_code |= line->has_code;
        if (line->is_jump_target && line->block == first->block)
            return xasprintf("the label on line %zu would jump into the region", number);
    }
    if (range->from > 1 && first[-1].marker == MARKER_BEGIN &&
        line_number(source, range->to + 1)->marker == MARKER_END &&
        first->branch == line_number(source, range->to + 1)->branch)
        return xasprintf("lines %zu-%zu are a region already", range->from, range->to);
    return has_code ? NULL : xasprintf("lines %zu-%zu hold no code", range->from, range->to);
}

char *check_region_name(const char *name)
{
    char *plain = xstrdup(name);
    text_sanitize(plain, false);
    bool is_plain = strcmp(plain, name) == 0 && !strpbrk(name, ",\"\\");
    free(plain);
    return is_plain
               ? NULL
               : xstrdup("a region's name has no comma, quote, backslash or control character");
}

char *marker_text(const struct source *source, enum marker marker, const char *name)
{
    const char *start = source->is_fortran ? "!$ear" : "#pragma ear";
    if (marker == MARKER_BEGIN && name && *name)
        return xasprintf("%s begin(\"%s\")", start, name);
    return xasprintf("%s %s", start, marker == MARKER_BEGIN ? "begin" : "end");
}

static void write_between(const char *start, const char *end, FILE *out)
{
    fwrite(start, 1, (size_t)(end - start), out);
}

static void write_marker(const struct source *source, enum marker marker, const char *name,
                         const struct source_line *like, FILE *out)
{
    char *text = marker_text(source, marker, name);
    fputs(text, out);
    fwrite(like->text + like->length, 1, like->ending, out);
    free(text);
}

/* A block goes on after the range, so its last line has an ending. */
void write_marked(const struct source *source, struct line_range range, const char *name, FILE *out)
{
    const struct source_line *first = line_number(source, range.from),
                             *last = line_number(source, range.to);
    write_between(source->bytes, first->text, out);
    write_marker(source, MARKER_BEGIN, name, first, out);
    write_between(first->text, last[1].text, out);
    write_marker(source, MARKER_END, NULL, last, out);
    write_between(last[1].text, source->bytes + source->size, out);
}

/* Sets `goes` for each line number. A marker without a partner is a region of its own. */
static size_t choose_regions(const struct source *source, struct line_range range, bool *goes)
{
    LIST(size_t) open = {0};
    struct line_range around = {0, 0};
    size_t count = 0;
    for (size_t number = 1; number < source->lines.count; number++) {
        enum marker marker = line_number(source, number)->marker;
        if (marker == MARKER_BEGIN) {
            LIST_ADD(open, number);
            count += goes[number] = is_in(range, number);
        } else if (marker == MARKER_END) {
            size_t begin = open.count ? open.items[--open.count] : number;
            count += !goes[begin] && is_in(range, number);
            goes[begin] = goes[number] = goes[begin] || is_in(range, number);
            if (!around.to && begin < range.from && number > range.to)
                around = (struct line_range){begin, number};
        }
    }
    free(open.items);
    if (count == 0 && around.to)
        count = goes[around.from] = goes[around.to] = true;
    return count;
}

size_t write_unmarked(const struct source *source, struct line_range range, FILE *out)
{
    bool *goes = xcalloc(source->lines.count + 1, sizeof *goes);
    size_t count = choose_regions(source, range, goes);
    write_between(source->bytes, line_number(source, 1)->text, out);
    for (size_t number = 1; number < source->lines.count; number++) {
        const struct source_line *line = line_number(source, number);
        goes[number] |= line->marker == MARKER_CONTINUED && goes[number - 1];
        if (!goes[number])
            write_between(line->text, line[1].text, out);
    }
    free(goes);
    return count;
}
