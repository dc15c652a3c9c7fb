/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/trace/foreign_sites.h"

#include "viewer/support/text.h"
#include "viewer/symbols/image.h"

static const char *intern_safely(struct catalog *catalog, const char *text)
{
    if (!text)
        return NULL;
    char *copy = xstrdup(text);
    text_sanitize(copy, false);
    return catalog_intern(catalog, copy);
}

static void name_site(struct catalog *catalog, struct site *site, struct image *image)
{
    struct code_place code = image_code_at(image, site->offset);
    site->function = intern_safely(catalog, code.function);
    free(code.function);
    if (!code.file || !code.line)
        return;
    site->file = intern_safely(catalog, code.file);
    site->directory = intern_safely(catalog, code.directory);
    site->line_number = code.line;
    site->line = catalog_intern(catalog, xasprintf("%s:%u", lbasename(site->file), code.line));
}

static int compare_modules(const void *left, const void *right)
{
    return COMPARE((*(struct site *const *)left)->module_id,
                   (*(struct site *const *)right)->module_id);
}

void name_foreign_sites(struct catalog *catalog)
{
    LIST(struct site *) unnamed = {0};
    for (size_t index = 0; index < catalog->sites.entries.count; index++) {
        struct site *site = catalog->sites.entries.items[index];
        if (!site->function && !site->file && site->offset != NOT_KNOWN)
            LIST_ADD(unnamed, site);
    }
    LIST_SORT(unnamed, compare_modules);

    struct image *image = NULL;
    for (size_t index = 0; index < unnamed.count; index++) {
        struct site *site = unnamed.items[index];
        if (index == 0 || site->module_id != unnamed.items[index - 1]->module_id) {
            const struct module *module = registry_find(&catalog->modules, site->module_id);
            image_close(image);
            image = module ? image_open(module->path, module->build_id) : NULL;
        }
        if (image)
            name_site(catalog, site, image);
    }
    image_close(image);
    free(unnamed.items);
}
