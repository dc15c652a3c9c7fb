/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/profile/channels.h"

#include <ctype.h>
#include <err.h>
#include <fnmatch.h>
#include <string.h>

#include "viewer/data/number.h"

#define MOST_COLUMNS 1000
#define LONGEST_NAME 200

/* Of a component's columns, only those of the best kind count. */
enum kind { OTHER, VOLTS, BARE, AMPERES, WATTS, TOTAL_WATTS };

static const struct {
    const char *pattern;
    enum kind kind;
    double unit;
} units[] = {{"@(w|watt?(s)|power|pwr)", WATTS, 1},
             {"@(mw|milliwatt?(s))", WATTS, 1e-3},
             {"@(uw|microwatt?(s))", WATTS, 1e-6},
             {"@(kw|kilowatt?(s))", WATTS, 1e3},
             {"@(v|volt?(s|age))", VOLTS, 1},
             {"mv", VOLTS, 1e-3},
             {"@(a|amp?(s|ere|eres)|current)", AMPERES, 1},
             {"ma", AMPERES, 1e-3}};

/* The first match counts, so node_cpu_w is the processor's. */
static const struct {
    const char *pattern;
    enum component component;
} components[] = {{"@(gpu?(s)|accel?(erator))", COMPONENT_GPU},
                  {"@(mem?(ory)|?(d)ram|dimm)", COMPONENT_MEMORY},
                  {"@(cpu?(s)|package|pkg|socket|processor|chip)", COMPONENT_CPU},
                  {"@(node|sys?(tem)|total|wall|server)", COMPONENT_NODE}};

#define PLAIN_WORDS "@(card|input|ac|avg|average|mean|instantaneous|active|real|consumption|in)"
#define OTHER_QUANTITIES                                                                           \
    "@(limit|cap|max|min|peak|tdp|factor|state|percent|pct|energy|j|?(k)wh|va?(r))"

struct heading {
    enum kind kind;
    enum component component; /* COMPONENT_COUNT: none */
    double unit;
    char *stem, *shape; /* its words but for the units; and but for the numbers too */
};

bool name_matches(const char *name, const void *pattern)
{
    return fnmatch(pattern, name, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

/* Words also end as in cpu0, PkgWatt, CPUPower and cpupower; but mW is one. */
static size_t word_length(const char *text)
{
    const unsigned char *word = (const unsigned char *)text;
    size_t length = 1;
    for (; isalnum(word[length]) && !isdigit(word[length]) == !isdigit(*word); length++)
        if ((length > 1 && isupper(word[length]) &&
             (islower(word[length - 1]) || islower(word[length + 1]))) ||
            strncasecmp(text + length, "power", strlen("power")) == 0)
            break;
    return length;
}

static void read_word(struct heading *heading, const char *word, size_t *first_component,
                      bool *is_plain)
{
    for (size_t index = 0; index < ARRAY_SIZE(units); index++)
        if (name_matches(word, units[index].pattern)) {
            /* As in mW_power. */
            if (units[index].kind != heading->kind || units[index].unit != 1)
                heading->unit = units[index].unit;
            heading->kind = units[index].kind;
            return;
        }
    size_t component = 0;
    while (component < ARRAY_SIZE(components) && !name_matches(word, components[component].pattern))
        component++;
    *first_component = MIN(*first_component, component);
    heading->stem = reconcat(heading->stem, heading->stem, " ", word, NULL);
    if (isdigit((unsigned char)*word))
        return;
    heading->shape = reconcat(heading->shape, heading->shape, " ", word, NULL);
    *is_plain &= component < ARRAY_SIZE(components) || name_matches(word, PLAIN_WORDS);
}

static struct heading read_heading(const char *name)
{
    struct heading heading = {BARE, COMPONENT_COUNT, 1, xstrdup(""), xstrdup("")};
    size_t component = ARRAY_SIZE(components);
    bool is_plain = true, is_other = strchr(name, '%') || strlen(name) > LONGEST_NAME;
    for (const char *rest = name; *rest && !is_other;) {
        if (!isalnum((unsigned char)*rest)) {
            rest++;
            continue;
        }
        char *word = xstrndup(rest, word_length(rest));
        rest += strlen(word);
        is_other = name_matches(word, OTHER_QUANTITIES);
        read_word(&heading, word, &component, &is_plain);
        free(word);
    }
    if (component < ARRAY_SIZE(components))
        heading.component = components[component].component;
    else if (heading.kind == WATTS)
        heading.component = COMPONENT_NODE;
    /* disk_total_w is not the node's, and the mains' volts times amperes are not watts. */
    bool is_node = heading.component == COMPONENT_NODE;
    if (is_other || ((heading.kind == BARE || is_node) && !is_plain) ||
        (is_node && heading.kind == AMPERES) || heading.component == COMPONENT_COUNT)
        heading.kind = OTHER;
    if (heading.kind == WATTS && !is_node && name_matches(heading.shape, "* total*"))
        heading.kind = TOTAL_WATTS;
    return heading;
}

static size_t find_volts(const struct heading *headings, size_t count, size_t amperes)
{
    for (size_t column = 0; column < count; column++)
        if (headings[column].kind == VOLTS &&
            is_same_name(headings[column].stem, headings[amperes].stem))
            return column;
    return NO_COLUMN;
}

/* Where other columns name their unit, cpu is as likely to be a load. */
static void drop_unusable(const struct dataset *data, struct heading *headings)
{
    bool has_units = false;
    for (size_t column = 0; column < data->names.count; column++) {
        if (headings[column].kind == AMPERES &&
            find_volts(headings, data->names.count, column) == NO_COLUMN)
            headings[column].kind = OTHER;
        has_units |= headings[column].kind > BARE;
    }
    for (size_t column = 0; column < data->names.count; column++) {
        const char *name = data->names.items[column];
        if (headings[column].kind != BARE || !(has_units || column == host_column(data)))
            continue;
        headings[column].kind = OTHER;
        if (column != host_column(data))
            warnx("%s: ignoring the column %s; if it has watts, call it %s_w", data->path, name,
                  name);
    }
}

static char *add_component(channel_list *channels, const struct dataset *data,
                           const struct heading *headings, enum component component)
{
    enum kind best = BARE;
    size_t count = data->names.count, first = NO_COLUMN;
    for (size_t column = 0; column < count; column++)
        if (headings[column].component == component)
            best = MAX(best, headings[column].kind);
    for (size_t column = 0; column < count; column++) {
        if (headings[column].component != component || headings[column].kind != best)
            continue;
        if (first != NO_COLUMN && (component == COMPONENT_NODE ||
                                   !is_same_name(headings[first].shape, headings[column].shape) ||
                                   is_same_name(headings[first].stem, headings[column].stem)))
            return xasprintf("%s: the columns %s and %s may overlap; keep one%s", data->path,
                             data->names.items[first], data->names.items[column],
                             component == COMPONENT_NODE
                                 ? ""
                                 : ", or if they add up let their names differ only in a number");
        first = MIN(first, column);
        size_t volts = best == AMPERES ? find_volts(headings, count, column) : NO_COLUMN;
        double unit = headings[column].unit * (volts == NO_COLUMN ? 1 : headings[volts].unit);
        LIST_ADD(*channels, (struct channel){component, column, volts, unit});
    }
    return NULL;
}

size_t host_column(const struct dataset *data)
{
    for (size_t column = 0; column < data->names.count; column++) {
        const char *name = data->names.items[column];
        if (name_matches(name, "@(host?(?([ _])name)|node?([ _])name)") ||
            (is_same_name(name, "node") && isalpha((unsigned char)*dataset_cell(data, 0, column)) &&
             !is_missing_value(dataset_cell(data, 0, column))))
            return column;
    }
    return NO_COLUMN;
}

char *find_channels(channel_list *channels, const struct dataset *data)
{
    *channels = (channel_list){0};
    if (data->names.count > MOST_COLUMNS)
        return xasprintf("%s has more than %d columns", data->path, MOST_COLUMNS);
    struct heading *headings = XNEWVEC(struct heading, data->names.count);
    for (size_t column = 0; column < data->names.count; column++)
        headings[column] = read_heading(data->names.items[column]);
    drop_unusable(data, headings);
    char *error = NULL;
    for (enum component component = 0; component < COMPONENT_COUNT && !error; component++)
        error = add_component(channels, data, headings, component);
    for (size_t column = 0; column < data->names.count; column++) {
        free(headings[column].stem);
        free(headings[column].shape);
    }
    free(headings);
    if (!error && channels->count == 0)
        error = xasprintf("%s has no column of watts, such as node_w, cpu_w, memory_w or gpu_w",
                          data->path);
    return error;
}
