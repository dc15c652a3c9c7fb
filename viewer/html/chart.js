// SPDX-License-Identifier: GPL-3.0-or-later

const LEFT = 64, RIGHT = 8, NAMES = 20, BARS = 170, TICKS = 26, MAP = 256, LEGEND = 30;
const MAP_TOP = NAMES + BARS + TICKS;
const NARROWEST_BAR = 4; // pixels
const HEAT_DECADES = 2;
const BIN_WEIGHTS = 3, CELL_WEIGHTS = 3; // where the weights start in a bin and in a cell

function scaled(number, step, units) {
    let unit = 0;
    for (; Math.abs(number) >= step && unit + 1 < units.length; unit++)
        number /= step;
    return Number(number.toPrecision(3)) + units[unit];
}
const bytesText = bytes => scaled(bytes, 1024, [' B', ' KiB', ' MiB', ' GiB', ' TiB', ' PiB']);
const timeText = ns => scaled(ns, 1000, [' ns', ' us', ' ms', ' s']);
const percentText = share => `${Number((100 * share).toPrecision(2))}%`;
const sum = numbers => numbers.reduce((total, number) => total + number, 0);
const largest = numbers => numbers.reduce((most, number) => Math.max(most, number), 0);

// The least of 1, 2, 5, 10, ... that is `least` or more.
function roundStep(least) {
    const power = 10 ** Math.floor(Math.log10(least));
    return [1, 2, 5, 10].map(factor => factor * power).find(step => step >= least);
}

// Lays a panel's stretches side by side, with the space between them folded. An offset is a place
// on that axis, in bytes; a position is a place in memory, from the panel's base.
function layOut(panel) {
    const spans = panel.stretches.map(stretch => {
        const {start = -Infinity, end = Infinity} = stretch;
        const from = Math.max(stretch.bins[0][0], start);
        const to = Math.min(stretch.bins.at(-1)[0] + panel.binSize, end);
        // A block that is mostly sampled is shown whole.
        return 2 * (to - from) > end - start ? {stretch, from: start, to: end} : {stretch, from, to};
    });
    const bytes = sum(spans.map(span => span.to - span.from));
    // A small object gets room to be seen beside large ones.
    const least = bytes / Math.max(60, 3 * spans.length);
    let offset = 0;
    for (const span of spans) {
        span.scale = Math.max(1, least / (span.to - span.from));
        span.offset = offset;
        span.length = (span.to - span.from) * span.scale;
        offset += span.length + least / 4;
    }
    return {spans, length: Math.max(offset - least / 4, 1)};
}

const offsetIn = (span, position) =>
    span.offset + (Math.min(Math.max(position, span.from), span.to) - span.from) * span.scale;

// A histogram above a heat map, on one axis of addresses.
class Chart {
    constructor(canvas) {
        this.canvas = canvas;
        this.pen = canvas.getContext('2d');
    }

    show(panel) {
        this.panel = panel;
        this.layout = layOut(panel);
        this.zoom(0, this.layout.length);
    }

    zoom(from, to) {
        const whole = this.layout.length;
        const length = Math.min(Math.max(to - from, 4 * this.panel.binSize), whole);
        this.from = Math.min(Math.max((from + to - length) / 2, 0), whole - length);
        this.to = this.from + length;
    }

    get width() { return Math.max(this.canvas.clientWidth - LEFT - RIGHT, 1); }
    x(offset) { return LEFT + (offset - this.from) / (this.to - this.from) * this.width; }
    offset(x) { return this.from + (x - LEFT) / this.width * (this.to - this.from); }
    color(name) { return getComputedStyle(this.canvas).getPropertyValue(`--${name}`); }

    get visibleSpans() {
        return this.layout.spans.filter(
            span => span.offset < this.to && span.offset + span.length > this.from);
    }

    address(position) {
        return `0x${BigInt.asUintN(64, BigInt(this.panel.base) + BigInt(Math.floor(position)))
                        .toString(16)}`;
    }

    // Such as x[4096..8191].
    label(span, from, to) {
        const {name, start, element: size} = span.stretch;
        from = Math.max(from, span.from);
        if (!size)
            return `${name} at ${this.address(from)}`;
        const first = Math.floor((from - start) / size);
        const last = Math.floor((Math.min(to, span.to) - 1 - start) / size);
        return first >= last ? `${name}[${first}]` : `${name}[${first}..${last}]`;
    }

    // The page's bins or twice, four times, ... their size, whichever first is wide enough to see.
    joinedSize(size) {
        while (size / (this.to - this.from) * this.width < NARROWEST_BAR)
            size *= 2;
        return size;
    }

    // Sums `entries` of one span into boxes, each of `size` bytes and one row.
    addBoxes(boxes, span, size, origin, entries, describe) {
        const byKey = new Map();
        for (const entry of entries) {
            const from = origin + Math.floor((entry[0] - origin) / size) * size;
            const part = describe(entry);
            const key = `${from} ${part.row}`;
            if (!byKey.has(key))
                byKey.set(key, {span, from, to: from + size, row: part.row, parts: []});
            byKey.get(key).parts.push(part);
        }
        for (const box of byKey.values()) {
            box.weight = Math.max(sum(box.parts.map(part => part.weight)), 0);
            box.left = this.x(offsetIn(span, box.from));
            box.right = this.x(offsetIn(span, box.to));
            boxes.push(box);
        }
    }

    // Gives each box its share of them all, and keeps those in sight.
    inSight(boxes) {
        const total = sum(boxes.map(box => box.weight));
        boxes.forEach(box => box.share = total ? box.weight / total : 0);
        return boxes.filter(box => box.right > LEFT && box.left < LEFT + this.width);
    }

    findBars(weight) {
        const bars = [];
        this.barSize = this.joinedSize(this.panel.binSize);
        for (const span of this.layout.spans)
            this.addBoxes(bars, span, this.barSize, span.stretch.bins[0][0], span.stretch.bins,
                bin => ({row: 0, weight: bin[BIN_WEIGHTS + weight], stores: bin[1], site: bin[2]}));
        return this.inSight(bars);
    }

    findCells(map, weight) {
        const spans = this.layout.spans;
        const entries = new Map(spans.map(span => [span, []]));
        // Both are in the order of addresses within an object, so one pass pairs them.
        const next = new Map();
        spans.forEach((span, index) => next.has(span.stretch.object) || next.set(span.stretch.object, index));
        for (const cell of [...map.cells].sort((a, b) => a[0] - b[0])) {
            const [position, object] = cell;
            let index = next.get(object);
            while (spans[index + 1]?.stretch.object === object && spans[index + 1].from <= position)
                index++;
            next.set(object, index);
            entries.get(spans[index])?.push(cell);
        }
        const cells = [];
        for (const span of spans)
            this.addBoxes(cells, span, this.joinedSize(map.binSize), map.origin, entries.get(span),
                          cell => ({row: cell[2], weight: cell[CELL_WEIGHTS + weight]}));
        return this.inSight(cells);
    }

    write(text, x, y, align, color = 'faint') {
        Object.assign(this.pen, {textAlign: align, fillStyle: this.color(color)});
        this.pen.fillText(text, x, y);
    }

    fill(color, left, top, right, bottom) {
        const [from, to] = [Math.max(left, LEFT), Math.min(right, LEFT + this.width)];
        this.pen.fillStyle = color;
        this.pen.fillRect(Math.round(from), Math.round(top),
                          Math.max(Math.round(to) - Math.round(from), 1),
                          Math.max(Math.round(bottom) - Math.round(top), 1));
    }

    drawTicks(span, left, right) {
        const {start, element: size} = span.stretch;
        const [origin, unit] = [start ?? span.from, size ?? 1];
        const perPixel = (this.to - this.from) / this.width / span.scale;
        const step = size ? roundStep(Math.max(100 * perPixel / unit, 1))
                          : 2 ** Math.ceil(Math.log2(Math.max(140 * perPixel, 1)));
        const first = Math.round(span.from + (this.offset(left) - span.offset) / span.scale);
        for (let index = Math.ceil((first - origin) / unit / step), drawn = 0; drawn < 50; index++, drawn++) {
            const position = origin + index * step * unit;
            const x = this.x(offsetIn(span, position));
            const text = size ? `[${Math.abs(index * step)}]` : this.address(position);
            if (x + 3 + this.pen.measureText(text).width > right)
                break;
            this.fill(this.color('faint'), x, NAMES + BARS, x + 1, NAMES + BARS + 16);
            this.write(text, x + 3, NAMES + BARS + 11, 'left');
        }
    }

    drawSpans(mapHeight) {
        for (const span of this.visibleSpans) {
            const left = Math.max(this.x(span.offset), LEFT);
            const right = Math.min(this.x(span.offset + span.length), LEFT + this.width);
            this.fill(this.color('panel'), left, 0, right, NAMES + BARS);
            this.fill(this.color('panel'), left, MAP_TOP, right, MAP_TOP + mapHeight);
            const name = span.stretch.name;
            if (this.pen.measureText(name).width + 6 < right - left) {
                this.write(name, left + 4, NAMES / 2, 'left', 'ink');
            } else if (right - left >= 11) {
                this.pen.save();
                this.pen.rotate(Math.PI / 2);
                this.write(name.slice(0, 22), 4, -(left + right) / 2, 'left', 'ink');
                this.pen.restore();
            }
            this.drawTicks(span, left, right);
        }
    }

    drawBars() {
        const tallest = largest(this.bars.map(bar => bar.share));
        const bottom = NAMES + BARS;
        for (const bar of this.bars.filter(bar => bar.share > 0)) {
            const height = Math.max(BARS * bar.share / tallest, 1);
            const stores = sum(bar.parts.map(part => part.stores * Math.abs(part.weight))) /
                           sum(bar.parts.map(part => 100 * Math.abs(part.weight)));
            const right = bar.right - (bar.right - bar.left > NARROWEST_BAR);
            this.fill(this.color('load'), bar.left, bottom - height, right, bottom);
            if (stores > 0)
                this.fill(this.color('store'), bar.left, bottom - height, right,
                          bottom - height * (1 - stores));
        }
        for (const part of tallest > 0 ? [0, 0.5, 1] : [])
            this.write(percentText(tallest * part), LEFT - 6, bottom - BARS * part, 'right');
    }

    // From 0, the coolest, to 1.
    heatColor(heat) {
        const [low, high] = heat < 0.5 ? this.ramp : this.ramp.slice(1);
        const part = heat < 0.5 ? 2 * heat : 2 * heat - 1;
        return `rgb(${low.map((value, index) => value + (high[index] - value) * part)})`;
    }

    drawCells(height) {
        const hottest = largest(this.cells.map(cell => cell.share));
        const step = height / this.rows.length;
        const rowIndex = new Map(this.rows.map((row, index) => [row.id, index]));
        for (const cell of this.cells) {
            const heat = cell.share ? 1 + Math.log10(cell.share / hottest) / HEAT_DECADES : 0;
            cell.top = MAP_TOP + rowIndex.get(cell.row) * step;
            cell.bottom = cell.top + step;
            cell.name = this.rows[rowIndex.get(cell.row)].name;
            this.fill(this.heatColor(Math.max(heat, 0)), cell.left, cell.top, cell.right, cell.bottom);
        }
        const every = roundStep(Math.max(18 / step, 1));
        this.rows.forEach((row, index) => index % every ||
            this.write(row.name, LEFT - 6, MAP_TOP + (index + 0.5) * step, 'right'));
        return hottest;
    }

    drawLegend(y, hottest, barWeight, heatWeight) {
        let x = LEFT;
        const say = text => {
            this.write(text, x, y, 'left');
            x += this.pen.measureText(text).width + 6;
        };
        const swatch = (color, width) => this.fill(color, x, y - 5, x += width, y + 5);
        say(`Bars: share of ${barWeight.name} (${barWeight.evidence}) in ${bytesText(this.barSize)}`);
        for (const kind of ['load', 'store']) {
            swatch(this.color(kind), 10);
            say(` ${kind}s `);
        }
        x += 20;
        say(`Heat: share of ${heatWeight.name} (${heatWeight.evidence}), ` +
            `${percentText(hottest / 10 ** HEAT_DECADES)}`);
        for (let step = 0; step <= 20; step++)
            swatch(this.heatColor(step / 20), 4);
        say(` ${percentText(hottest)}`);
    }

    // `choices` has the indexes of the two weights, and the name of the map.
    draw(choices) {
        const map = this.panel[choices.axis];
        this.rows = map.count
            ? Array.from({length: map.count}, (_, id) => ({id, name: timeText(map.start + id * map.step)}))
            : [...new Set(map.cells.map(cell => cell[2]))].sort((a, b) => a - b)
                  .map(id => ({id, name: `thread ${id}`}));
        this.bars = this.findBars(choices.barWeight);
        this.cells = this.findCells(map, choices.heatWeight);
        this.ramp = ['cool', 'warm', 'hot'].map(name => this.color(name).split(',').map(Number));

        const mapHeight = Math.min(MAP, 32 * this.rows.length);
        const height = MAP_TOP + mapHeight + LEGEND;
        this.canvas.style.height = `${height}px`;
        this.canvas.width = this.canvas.clientWidth * devicePixelRatio;
        this.canvas.height = height * devicePixelRatio;
        this.pen.scale(devicePixelRatio, devicePixelRatio);
        Object.assign(this.pen, {font: '12px system-ui, sans-serif', textBaseline: 'middle'});
        this.drawSpans(mapHeight);
        this.drawBars();
        this.drawLegend(height - LEGEND / 2, this.drawCells(mapHeight),
                        this.panel.weights[choices.barWeight], this.panel.weights[choices.heatWeight]);
    }

    // The bar or the cell at a point, if there is one.
    at(x, y) {
        const across = box => box.left <= x && x < Math.max(box.right, box.left + 1);
        return y < MAP_TOP ? this.bars.find(across)
                           : this.cells.find(cell => across(cell) && cell.top <= y && y < cell.bottom);
    }

    describe(box) {
        const lines = [this.label(box.span, box.from, box.to), `share ${percentText(box.share)}`];
        if (box.name)
            return [...lines, box.name].join('\n');
        const costliest = box.parts.reduce((most, part) => part.weight > most.weight ? part : most);
        const site = this.panel.sites[costliest.site] ?? [];
        return [...lines, site.filter(Boolean).join(' at ')].join('\n').trim();
    }

    describeRange() {
        const spans = this.visibleSpans;
        if (spans.length !== 1)
            return `${new Set(spans.map(span => span.stretch.name)).size} objects, ` +
                   'with the space between them folded';
        const position = offset => spans[0].from + Math.round((offset - spans[0].offset) / spans[0].scale);
        return this.label(spans[0], position(this.from), position(this.to));
    }
}
