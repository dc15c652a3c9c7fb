// SPDX-License-Identifier: GPL-3.0-or-later
'use strict';

// Children that are strings become text nodes, so nothing from a trace is ever parsed as markup.
function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children.filter(child => child !== null && child !== undefined));
    return made;
}

const byId = id => document.getElementById(id);
const cellText = cell => Array.isArray(cell) ? cell[0] : cell;

function compareCells(a, b, numeric) {
    if (!numeric)
        return cellText(a).localeCompare(cellText(b), 'en', {numeric: true});
    const number = cell => Array.isArray(cell) ? cell[1] : -1;
    return number(a) - number(b);
}

function tableCell(column, cell, onOpen) {
    const text = cellText(cell);
    const content =
        onOpen ? element('button', {className: 'link', onclick: onOpen}, text) : text;
    const made = element('td', column.numeric ? {} : {className: 'text', title: text}, content);
    if (column.bar) {
        const bar = element('span', {className: 'bar'});
        bar.style.setProperty('--share', `${Array.isArray(cell) ? cell[1] : 0}%`);
        made.append(bar);
    }
    return made;
}

// A click on a heading sorts. Rows that lack `search` are left out.
function makeTable(table, openPanel, search = '') {
    const wanted = search.toLowerCase();
    const rows = table.rows.filter(
        row => row.cells.some(cell => cellText(cell).toLowerCase().includes(wanted)));
    const body = element('tbody');
    const fill = () => body.replaceChildren(...rows.map(row => element('tr', {},
        ...row.cells.map((cell, index) => tableCell(table.columns[index], cell,
            index === 0 && row.panel ? () => openPanel(row.panel) : null)))));

    const headings = table.columns.map((column, index) => {
        const sort = () => {
            const before = headings[index].ariaSort;
            const descending = before ? before === 'ascending' : column.numeric;
            headings.forEach(heading => heading.ariaSort = null);
            headings[index].ariaSort = descending ? 'descending' : 'ascending';
            rows.sort((a, b) => (descending ? -1 : 1) *
                                compareCells(a.cells[index], b.cells[index], column.numeric));
            fill();
        };
        return element('th', {className: column.numeric ? '' : 'text'},
                       element('button', {onclick: sort}, column.title),
                       element('small', {}, column.evidence));
    });
    fill();
    const cut = table.total > table.rows.length;
    return element('div', {className: 'scroll'},
        element('table', {}, element('thead', {}, element('tr', {}, ...headings)), body),
        cut ? element('p', {className: 'faint'},
                      `The first ${table.rows.length} of ${table.total} rows.`) : null);
}
