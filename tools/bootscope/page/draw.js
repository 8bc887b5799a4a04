// SPDX-License-Identifier: MIT
// Draws what is in view. At most one span is drawn for each pixel of a row, however many there are.

const canvas = /** @type {HTMLCanvasElement} */ ($("chart"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
const INK = "#1d2733", HIT = "#ffc933", LETTER = 6.6;
/** @type {[number, string, string][]} The first that fits gives a span its colour. */
const LEGEND = [[STOPPED, "#7a1fa2", "open where the boot stopped"], [FAILED, "#d63a3a", "returned an error"],
	[IN_IRQ, "#b4bcc5", "in an interrupt"], [ASLEEP, "#e4e8ec", "asleep or idle"], [READY, "#e8c9a0", "ready, but not on a CPU"]];
/** @type {string[]} */
const colours = [];
let isDrawDue = false, scale = 1;

function redraw() {
	if (!isDrawDue)
		requestAnimationFrame(draw);
	isDrawDue = true;
}

const xOf = (/** @type {number} */ t) => Math.min(Math.max((t - view.from) * scale, -2), canvas.clientWidth + 2);
const yOf = (/** @type {Track | Row} */ line) => AXIS + line.y - Math.round(scroller.scrollTop);

/** @param {Row} row @param {number[] | undefined} among @param {(at: number, x: number, width: number) => void} paint */
function eachInView(row, among, paint) {
	const right = canvas.clientWidth + 2;

	for (let i = row.reaching(view.from, 0, among); i < (among ? among.length : row.size);) {
		const at = among ? among[i] : i;
		if (row.starts[at] > view.to)
			break;
		const x = Math.max((row.starts[at] - view.from) * scale, -2);
		const width = Math.max(Math.min((row.ends[at] - view.from) * scale, right) - x, 1);
		paint(at, x, width);
		i = row.reaching(view.from + (x + width + (width > 1 ? 0 : 0.01)) / scale, i + 1, among);
	}
}

/** @param {Row} row @param {number} y @param {number[]} [among] @param {string} [colour] */
function drawSpans(row, y, among, colour) {
	eachInView(row, among, (at, x, width) => {
		const flags = row.flags[at], name = row.names[at], special = flags && LEGEND.find(([flag]) => flags & flag);
		const isMessage = row.kind === "message";

		pen.fillStyle = colour || (isMessage ? "#35669a" : special ? special[1] :
			colours[name] || (colours[name] = colourOf(names[name])));
		pen.fillRect(x, y, width > 3 ? width - 1 : among || isMessage ? Math.max(width, 2) : width, ROW - 1);
		if (isMessage)
			width = (at + 1 < row.size ? xOf(row.starts[at + 1]) : canvas.clientWidth) - x;
		if (width < 30)
			return;
		const value = textAt(row.values[at]), label = nameOf({ row, at }) + (value && ` = ${value}`);
		const room = Math.floor((width - 8) / LETTER);
		pen.fillStyle = !colour && flags & (FAILED | STOPPED) ? "#fff" : INK;
		pen.fillText(label.length > room ? `${label.slice(0, room - 1)}…` : label, Math.max(x, 0) + 4, y + ROW / 2, width - 6);
	});
}

/** @param {Row} row @param {number} y */
function drawRow(row, y) {
	const absences = row.kind === "call" && row.track.absences;

	drawSpans(row, y);
	drawSpans(row, y, row.failures);
	pen.fillStyle = "#ffffffa8";
	if (absences)
		eachInView(absences, undefined, (at, x, width) => width > 1 && pen.fillRect(x, y, width, ROW - 1));
	drawSpans(row, y, row.hits, HIT);
}

/** @param {Track} track @param {number} y */
function drawTitle(track, y) {
	pen.fillStyle = "#eef1f5";
	pen.fillRect(0, y + 1, canvas.clientWidth, ROW - 3);
	pen.fillStyle = INK;
	pen.fillText(`${view.folded.has(track.id) ? "▸" : "▾"} ${track.title}`, 4, y + ROW / 2);
}

/** @param {Span} span @param {number} thickness */
function outline(span, thickness) {
	const x = xOf(startOf(span)), width = xOf(endOf(span)) - x;

	if (view.folded.has(span.row.track.id) || endOf(span) < view.from || startOf(span) > view.to)
		return;
	pen.strokeStyle = INK;
	pen.lineWidth = thickness;
	pen.strokeRect(x - (width < 6 ? 3 : 0), yOf(span.row), width + (width < 6 ? 6 : 0), ROW - 1);
}

function drawAxis() {
	let step = 10 ** Math.ceil(Math.log10(110 / scale));
	step /= step * scale > 550 ? 5 : step * scale > 220 ? 2 : 1;
	const digits = Math.min(Math.max(0, Math.ceil(6 - Math.log10(step))), 9);

	pen.fillStyle = "#fff";
	pen.fillRect(0, 0, canvas.clientWidth, AXIS);
	pen.fillStyle = "#5a6773";
	for (let tick = Math.max(Math.ceil(view.from / step), 0); tick * step < view.to; tick++) {
		pen.fillRect(Math.round(xOf(tick * step)), 4, 1, AXIS - 4);
		pen.fillText(inTicks ? time(tick * step) : `${(tick * step / 1e6).toFixed(digits)} ms`, xOf(tick * step) + 4, AXIS / 2);
	}
}

function draw() {
	const first = Math.floor(scroller.scrollTop / ROW);

	isDrawDue = false;
	canvas.width = canvas.clientWidth * devicePixelRatio;
	canvas.height = canvas.clientHeight * devicePixelRatio;
	pen.scale(devicePixelRatio, devicePixelRatio);
	pen.font = "12px system-ui, sans-serif";
	pen.textBaseline = "middle";
	scale = canvas.clientWidth / (view.to - view.from);
	for (const line of view.lines.slice(first, first + canvas.clientHeight / ROW + 1)) {
		if (line instanceof Row)
			drawRow(line, yOf(line));
		else
			drawTitle(line, yOf(line));
	}
	for (const link of chainOf(view.finding))
		if (link)
			outline(link, 1);
	if (view.selected)
		outline(view.selected, 2.5);
	drawAxis();
}

/**
 * What is at a point of the canvas.
 * @param {number} x @param {number} y @returns {Span | Track | undefined}
 */
function thingAt(x, y) {
	const row = y < AXIS ? undefined : view.lines[Math.floor((y - AXIS + scroller.scrollTop) / ROW)];
	if (!(row instanceof Row))
		return row;
	const t = view.from + x / scale;
	for (const slack of [0, 3 / scale]) {
		const at = row.reaching(t - slack);
		if (at < row.size && row.starts[at] <= t + slack)
			return { row, at };
	}
}
