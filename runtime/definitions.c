/* SPDX-License-Identifier: MIT */
#include "runtime/definitions.h"

#include "runtime/memory.h"

static struct ear_row *_Atomic newest;
static const struct ear_row *newest_taken, *newest_inherited;

void ear_define(enum ear_table table, const struct ear_cell *cells, uint32_t count)
{
    struct ear_row *row = ear_allocate(sizeof *row + count * sizeof *cells);
    if (!row)
        return;
    row->table = table;
    row->cell_count = count;
    for (uint32_t index = 0; index < count; index++) {
        row->cells[index] = cells[index];
        if (cells[index].text)
            row->cells[index].text = ear_copy_text(cells[index].text);
    }
    row->older = atomic_load(&newest);
    while (!atomic_compare_exchange_weak(&newest, &row->older, row))
        ;
}

void ear_define_info(const char *name, const char *text)
{
    EAR_DEFINE(EAR_TABLE_INFO, EAR_TEXT(NAME, name), EAR_TEXT(TEXT, text));
}

const char *ear_decimal(char buffer[EAR_DECIMAL_SIZE], uint64_t number)
{
    char *digit = buffer + EAR_DECIMAL_SIZE - 1;
    *digit = '\0';
    do
        *--digit = (char)('0' + number % 10);
    while (number /= 10);
    return digit;
}

void ear_define_info_number(const char *name, uint64_t number)
{
    char buffer[EAR_DECIMAL_SIZE];
    ear_define_info(name, ear_decimal(buffer, number));
}

struct ear_row *ear_definitions_since(const struct ear_row **mark)
{
    struct ear_row *first = atomic_load(&newest), *oldest = NULL;
    bool is_inherited = false;
    for (struct ear_row *row = first; row != *mark; row = row->older) {
        is_inherited |= row == newest_inherited;
        if (is_inherited &&
            (row->table == EAR_TABLE_THREADS || row->table == EAR_TABLE_FIRST_TOUCH))
            continue;
        row->next = oldest;
        oldest = row;
    }
    *mark = first;
    return oldest;
}

struct ear_row *ear_take_definitions(void)
{
    return ear_definitions_since(&newest_taken);
}

void ear_count_as_taken(const struct ear_row *mark)
{
    newest_taken = mark;
}

void ear_inherit_definitions(void)
{
    newest_inherited = atomic_load(&newest);
    newest_taken = NULL;
}
