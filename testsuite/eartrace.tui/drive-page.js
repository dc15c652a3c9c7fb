// SPDX-License-Identifier: GPL-3.0-or-later
// Appended to a page, it uses the controls as a reader would and leaves "name: text" lines of what
// it saw.
const seen = [];
const see = (name, text) => seen.push(`${name}: ${String(text).replaceAll('\n', ' | ')}`);
const find = selector => document.querySelector(selector);
const texts = selector => [...document.querySelectorAll(selector)].map(node => node.textContent);
const button = (scope, text) =>
    [...document.querySelectorAll(`${scope} button`)].find(node => node.textContent === text);
const canvas = find('#chart');
canvas.setPointerCapture = () => {}; // it refuses a pointer that a script made up

function point(type, share, y) {
    const box = canvas.getBoundingClientRect();
    const x = box.left + LEFT + share * (box.width - LEFT - RIGHT);
    canvas.dispatchEvent(new PointerEvent(type, {clientX: x, clientY: box.top + y}));
}

function choose(id, value) {
    find(id).value = value;
    find(id).dispatchEvent(new Event('change'));
}

function tipAt(share, y) {
    point('pointermove', share, y);
    return find('#tip').hidden ? 'none' : find('#tip').textContent;
}

function colourAt(share, y) {
    const x = LEFT + share * (canvas.clientWidth - LEFT - RIGHT);
    return canvas.getContext('2d').getImageData(x, y, 1, 1).data.slice(0, 3).join();
}

function useTables() {
    see('first row', texts('#table tbody tr:first-child td'));
    button('#table', 'accesses').click();
    see('by accesses', texts('#table tbody td:first-child'));
    button('#tables', 'Regions').click();
    see('regions', texts('#table tbody td:first-child'));
    button('#tables', 'Objects').click();
    find('#search').value = 'MAIN.C';
    find('#search').dispatchEvent(new Event('input'));
    see('search', texts('#table tbody td:first-child'));
    see('latency', texts('#latency tbody tr:last-child td'));
}

function useChart() {
    const range = () => find('#range').textContent;
    see('all', range());
    point('pointerdown', 0.5, 100);
    point('pointerup', 0.5, 100);
    see('clicked', range());
    see('bar colour', colourAt(0.501, 150));
    choose('#axis', 'byThread');
    see('own thread', tipAt(0.6, MAP_TOP + 80));
    see('other thread', tipAt(0.6, MAP_TOP + 10));
    see('painted', colourAt(0.6, MAP_TOP + 80) !== colourAt(0.6, MAP_TOP + 10));
    find('#zoom-in').click();
    see('zoomed', range());
    canvas.dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowRight'}));
    see('panned', range());
    find('#zoom-reset').click();
    point('pointerdown', 0, 100);
    point('pointerup', 0.25, 100);
    see('dragged', range());
    see('bar', tipAt(0, 100));
}

function useFinding() {
    see('finding', find('.finding h3').textContent);
    find('.finding summary').click();
    see('written bytes', [...document.querySelectorAll('.finding .bytes:has(.store)')].map(
        row => [...row.children].findIndex(part => part.className)));
    find('.finding details .link').click();
    see('opened', `${find('#range').textContent} ${find('#axis').value}`);
}

see('title', document.title);
see('warnings', find('#warnings').textContent);
see('summary', find('#summary').textContent);
for (const use of [useTables, useChart, useFinding]) {
    try {
        use();
    } catch (error) {
        see(use.name, error);
    }
}
see('made by names', document.querySelectorAll('img').length);
see('fetched', performance.getEntriesByType('resource').length);
document.documentElement.replaceChildren(
    Object.assign(document.createElement('xmp'), {textContent: seen.join('\n')}));
