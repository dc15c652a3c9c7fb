/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/findings/source.h"

#include <string.h>

#include "viewer/support/text.h"

/* Both columns have lines of two words and a text. Returns false after the last. */
static bool next_line(char **rest, char *words[3])
{
    words[2] = strsep(rest, "\n");
    words[0] = strsep(&words[2], " ");
    words[1] = strsep(&words[2], " ");
    return words[2] != NULL;
}

static struct source_loop read_loop(char *words[3])
{
    static const char *const schedules[] = {"serial", "static", "dynamic", "runtime"};
    struct source_loop loop = {.location = xstrdup(words[2])};
    for (enum schedule schedule = 0; schedule < ARRAY_SIZE(schedules); schedule++)
        if (text_equal(words[1], schedules[schedule]))
            loop.schedule = schedule;
    if (parse_number(words[0] + (words[0][0] == '-'), &loop.step))
        loop.step_kind = STEP_CONSTANT;
    else if (text_equal(words[0], "variable"))
        loop.step_kind = STEP_VARIABLE;
    else if (text_equal(words[0], "irregular"))
        loop.step_kind = STEP_IRREGULAR;
    return loop;
}

struct source_loops source_loops_of(const struct site *site)
{
    struct source_loops loops = {0};
    char *text = xstrdup(site->loops ? site->loops : ""), *words[3];
    for (char *rest = text; next_line(&rest, words); loops.depth++) {
        if (loops.depth < 2)
            *(loops.depth ? &loops.outer : &loops.inner) = read_loop(words);
        if (!loops.shared.location && !text_equal(words[1], "serial"))
            loops.shared = read_loop(words);
    }
    free(text);
    return loops;
}

bool source_loops_match(const struct source_loops *a, const struct source_loops *b)
{
    return a->depth == b->depth && text_equal(a->inner.location, b->inner.location) &&
           (a->depth < 2 || text_equal(a->outer.location, b->outer.location));
}

void source_loops_free(struct source_loops *loops)
{
    free(loops->inner.location);
    free(loops->outer.location);
    free(loops->shared.location);
}

struct named_field add_named_fields(field_list *fields, const struct site *site)
{
    struct named_field whole = {0}, field;
    char *text = xstrdup(site->named_fields ? site->named_fields : ""), *words[3];
    for (char *rest = text; next_line(&rest, words) && parse_number(words[0], &field.offset) &&
                            parse_number(words[1], &field.size);) {
        field.name = xstrdup(words[2]);
        if (whole.name)
            LIST_ADD(*fields, field);
        else
            whole = field;
    }
    free(text);
    return whole;
}

void field_list_free(field_list *fields)
{
    for (size_t index = 0; index < fields->count; index++)
        free(fields->items[index].name);
    free(fields->items);
}
