/* SPDX-License-Identifier: MIT */
#include "runtime/objects/pointers.h"

#include "runtime/memory.h"
#include "runtime/objects/objects.h"
#include "runtime/table.h"

/* Of `x` in `x[col[j]]`, `m->val` in `m->val[j]`, `p` in `p->next`. */
static size_t pointer_length(const char *expression)
{
    size_t length = 0, arrow = 0;
    for (; expression[length] && expression[length] != '[' && expression[length] != '('; length++)
        if (expression[length] == '-')
            arrow = length;
    return expression[0] == '.' ? 0 : expression[length] || !arrow ? length : arrow;
}

static void define_pointer(const struct ear_site *site, struct ear_name *name)
{
    const char *expression = ear_text_of(site, site->place.name);
    expression += *expression == '*';
    size_t length = pointer_length(expression);
    if (!length)
        return;
    struct ear_spelling text = {0};
    ear_spell(&text, expression, length);
    ear_spell(&text, " (pointer in ", SIZE_MAX);
    ear_spell(&text, ear_text_of(site, site->function), SIZE_MAX);
    ear_spell(&text, ")", SIZE_MAX);
    *name = (struct ear_name){.name = ear_copy_text(text.letters), .file = ""};
    ear_object_named(name, EAR_MEMORY_HEAP, 0, 0);
}

uint32_t ear_object_behind(const struct ear_site *site)
{
    struct ear_key key = {site, site->place.id, 0};
    struct kept {
        struct ear_entry entry;
        struct ear_name name;
    } *kept = (struct kept *)ear_table_find(key);
    if (!kept && (kept = ear_allocate(sizeof *kept))) {
        kept->entry.key = key;
        define_pointer(site, &kept->name);
        ear_table_add(&kept->entry);
    }
    return kept ? kept->name.object : 0;
}
