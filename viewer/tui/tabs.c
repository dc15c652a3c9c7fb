/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "viewer/tui/tabs.h"

enum { OVERVIEW_TAB = 0, SHARING_TAB = 5 };

const struct screen *tab_screen(const struct app *app, int tab)
{
    static const struct screen *const tabs[TAB_COUNT] = {
        &overview_screen, &histogram_screen, &heat_map_screen, &source_screen,
        &latency_screen,  &sharing_screen,   &events_screen};
    bool modelled = trace_table_columns(app->trace, EAR_TABLE_REUSE) != 0;
    return tabs[tab] == &latency_screen && modelled ? &curve_screen : tabs[tab];
}

/* TAB_COUNT for a page, which shows no samples of its own. */
static int tab_of(const struct app *app, const struct screen *screen)
{
    if (screen == &table_screen)
        return OVERVIEW_TAB;
    if (screen == &cache_line_screen)
        return SHARING_TAB;
    int tab = 0;
    while (tab < TAB_COUNT && screen != tab_screen(app, tab))
        tab++;
    return tab;
}

int current_tab(const struct app *app)
{
    size_t index = app->views.count - 1;
    while (tab_of(app, app->views.items[index]->screen) == TAB_COUNT)
        index--;
    return tab_of(app, app->views.items[index]->screen);
}

void switch_tab(struct app *app, struct view *view, int key)
{
    int tab = key - '1';
    if (key == '\t' || key == KEY_BTAB)
        tab = (current_tab(app) + (key == '\t' ? 1 : TAB_COUNT - 1)) % TAB_COUNT;
    while (tab_of(app, view->screen) == TAB_COUNT) {
        app_pop(app);
        view = app_view(app);
    }
    const struct screen *screen = tab_screen(app, tab);
    bool one_line =
        view->scope.addresses.last - view->scope.addresses.first < app->geometry.line_size;
    view_show(view, screen == &sharing_screen && one_line ? &cache_line_screen : screen);
}
