// SPDX-License-Identifier: GPL-3.0-or-later

const data = JSON.parse(byId('data').textContent);
const chart = new Chart(byId('chart'));
const CLICK_SLACK = 4; // pixels

// Names that a sentence puts between backquotes are set as code.
const prose = text =>
    text.split('`').map((part, index) => index % 2 ? element('code', {}, part) : part);

function redraw() {
    chart.draw({barWeight: byId('bar-weight').selectedIndex,
                heatWeight: byId('heat-weight').selectedIndex,
                axis: byId('axis').value});
    byId('range').textContent = chart.describeRange();
}

// Keeps the choice if this panel has that weight too.
function offerWeights(select, weights, isDefault) {
    const kept = weights.findIndex(weight => weight.name === select.value);
    select.replaceChildren(...weights.map(weight => new Option(weight.name, weight.name)));
    select.selectedIndex = kept >= 0 ? kept : Math.max(weights.findIndex(isDefault), 0);
}

function showPanel(index) {
    const panel = data.panels[index];
    byId('panel').selectedIndex = index;
    offerWeights(byId('bar-weight'), panel.weights, weight => weight.isCost);
    offerWeights(byId('heat-weight'), panel.weights, weight => weight.isCount);
    chart.show(panel);
    redraw();
}

function openPanel(index, axis) {
    byId('axis').value = axis ?? byId('axis').value;
    showPanel(index);
    byId('addresses').scrollIntoView();
}

// Scales the visible range about its middle, and shifts it by a share of its length.
function adjustZoom(factor, shift = 0) {
    const length = chart.to - chart.from;
    const middle = chart.from + length * (0.5 + shift);
    chart.zoom(middle - length * factor / 2, middle + length * factor / 2);
    redraw();
}

function showTip(event) {
    const box = chart.at(event.offsetX, event.offsetY);
    const tip = byId('tip');
    tip.hidden = !box;
    if (!box)
        return;
    tip.textContent = chart.describe(box);
    tip.style.top = `${event.offsetY + 16}px`;
    tip.style.left = `${Math.max(Math.min(event.offsetX + 12, chart.canvas.clientWidth - tip.offsetWidth), 0)}px`;
}

function followPointer() {
    const {canvas} = chart;
    const brush = byId('brush');
    let start = null;
    canvas.onpointerdown = event => {
        start = event.button === 0 ? event.offsetX : null;
        canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = event => {
        showTip(event);
        brush.hidden = start === null;
        brush.style.left = `${Math.min(start, event.offsetX)}px`;
        brush.style.width = `${Math.abs(event.offsetX - start)}px`;
    };
    canvas.onpointercancel = canvas.onpointerleave = () => {
        brush.hidden = byId('tip').hidden = true;
        start = null;
    };
    canvas.onpointerup = event => {
        if (start === null)
            return;
        const [left, right] = [start, event.offsetX].sort((a, b) => a - b);
        const object = chart.at(event.offsetX, event.offsetY)?.span.stretch.panel;
        canvas.onpointerleave();
        if (right - left > CLICK_SLACK) {
            chart.zoom(chart.offset(left), chart.offset(right));
            redraw();
        } else if (object && byId('panel').selectedIndex === 0) {
            showPanel(object);
        }
    };
}

function setUpChart() {
    const whole = () => showPanel(byId('panel').selectedIndex);
    const keys = {'+': () => adjustZoom(0.5), '=': () => adjustZoom(0.5), '-': () => adjustZoom(2),
                  ArrowLeft: () => adjustZoom(1, -0.25), ArrowRight: () => adjustZoom(1, 0.25),
                  Escape: () => chart.to - chart.from < chart.layout.length ? whole() : showPanel(0)};
    byId('panel').append(...data.panels.map(
        panel => new Option(panel.origin ? `${panel.name} (${panel.origin})` : panel.name)));
    byId('panel').onchange = byId('zoom-reset').onclick = chart.canvas.ondblclick = whole;
    for (const id of ['bar-weight', 'heat-weight', 'axis'])
        byId(id).onchange = redraw;
    byId('zoom-in').onclick = keys['+'];
    byId('zoom-out').onclick = keys['-'];
    chart.canvas.onkeydown = event => event.ctrlKey || event.metaKey || event.altKey ? undefined : keys[event.key]?.();
    followPointer();
    addEventListener('resize', redraw);
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', redraw);
    showPanel(0);
}

function cacheLineEvidence(line) {
    const headings = ['thread', 'data', 'kind', `bytes 0 to ${line.size - 1} of ${line.address}`,
                      line.counted ? 'accesses (exact, worst epoch)' : 'accesses (estimated)', 'line'];
    const rows = line.uses.map(use => {
        const kind = use.store ? 'store' : 'load';
        const bytes = element('div', {className: 'bytes'}, ...[...use.parts].map(
            part => element('i', {className: part === '1' ? kind : ''})));
        return element('tr', {}, ...[use.thread, use.data, kind, bytes, use.accesses, use.line].map(
            cell => element('td', {}, cell)));
    });
    return element('div', {className: 'scroll'},
        element('table', {}, element('tr', {}, ...headings.map(text => element('th', {}, text))), ...rows),
        element('p', {}, line.verdict));
}

function findingCard(finding, index) {
    const cost = finding.remark ? 'remark' : `about ${finding.lost} lost, ${finding.share} (estimated)`;
    const where = [finding.location, finding.threads && `threads ${finding.threads}`];
    const open = () => openPanel(finding.panel, finding.byThread ? 'byThread' : 'byTime');
    return element('article', {className: finding.remark ? 'finding remark' : 'finding'},
        element('h3', {}, element('span', {}, `${index + 1}. `, ...prose(finding.title)),
                element('span', {className: 'faint'}, where.filter(Boolean).join(', ')),
                element('span', {className: 'cost'}, cost)),
        element('p', {}, ...prose(finding.evidence)),
        element('p', {}, element('b', {}, 'Try: '), ...prose(finding.advice)),
        element('details', {}, element('summary', {}, 'Evidence'),
            finding.cacheLine && cacheLineEvidence(finding.cacheLine),
            finding.table && element('p', {}, element('b', {}, finding.table.title)),
            finding.table && makeTable(finding.table, openPanel),
            finding.panel && element('button', {className: 'link', onclick: open},
                                     `Show ${data.panels[finding.panel].name} on the chart`)));
}

function showFindings({list, questions}) {
    byId('findings').append(
        ...list.map(findingCard),
        list.length ? '' : element('p', {}, questions.length
            ? 'None, but this trace cannot settle all:' : 'None: no known pattern stands out.'),
        ...questions.map(question => element('p', {className: 'faint'}, ...prose(question))));
}

function setUpTables() {
    let shown = 0;
    const show = () => {
        buttons.forEach((button, index) => button.ariaPressed = index === shown);
        byId('table').replaceChildren(makeTable(data.tables[shown], openPanel, byId('search').value));
    };
    const buttons = data.tables.map((table, index) => element('button', {
        onclick: () => {
            shown = index;
            show();
        },
    }, table.title));
    byId('table-tabs').append(...buttons);
    byId('search').oninput = show;
    show();
}

function showRun() {
    const fact = name => data.facts.find(row => row[0] === name)?.[1] ?? 'unknown';
    document.title = `${data.program} - eartrace`;
    byId('program').textContent = data.program;
    byId('summary').textContent =
        `samples ${fact('samples')}, threads ${fact('threads')}, engine ${fact('engine')}, ` +
        `event ${fact('event')}` + (data.filters ? `. Filters: ${data.filters}` : '');
    byId('coverage').textContent = data.coverage;
    byId('warnings').textContent = [
        data.incomplete && 'The trace is cut or damaged: this is the part that is whole.',
        !data.tables.length && data.emptiness].filter(Boolean).join(' ');
    byId('run').firstChild.append(element('table', {}, ...data.facts.map(row => element('tr', {},
        ...row.map(text => element('td', {className: 'text', title: text ?? ''}, text))))));
}

showRun();
byId('findings').hidden = byId('tables').hidden = !data.tables.length;
byId('addresses').hidden = !data.panels[0]?.stretches.length;
byId('latency').hidden = !data.latency?.rows.length;
showFindings(data.findings);
if (data.tables.length)
    setUpTables();
if (!byId('addresses').hidden)
    setUpChart();
if (data.latency)
    byId('latency').append(makeTable(data.latency));
