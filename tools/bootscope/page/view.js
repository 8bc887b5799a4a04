// SPDX-License-Identifier: MIT
// What is in view, and keeping that in the address.

const ROW = 18, AXIS = 20, LEAST_NS = 20;
const scroller = $("scroll"), searchBox = /** @type {HTMLInputElement} */ ($("search"));
const flameRange = /** @type {HTMLSelectElement} */ ($("flame-range"));

const view = {
	from: 0, to: 1, end: 1,
	/** @type {Span | undefined} */
	selected: undefined,
	/** The finding whose chain is shown, or -1. */
	finding: -1,
	/** @type {Set<number>} */
	folded: new Set(),
	/**
	 * From the top: a track's title, or a row.
	 * @type {(Track | Row)[]}
	 */
	lines: [],
};
let saveTimer = 0;

function layOut() {
	const isIdle = (/** @type {Track} */ track) => track.thread ? track.thread.idle : 0;

	view.lines = [];
	for (const track of [...tracks].sort((a, b) => isIdle(a) - isIdle(b))) {
		const own = [...track.heads, ...track.calls].filter(row => row.size || row.kind === "thread");
		if (own.some(row => row.size))
			for (const line of view.folded.has(track.id) ? [track] : [track, ...own])
				line.y = (view.lines.push(line) - 1) * ROW;
	}
	$("room").style.height = `${Math.max(0, AXIS + view.lines.length * ROW - scroller.clientHeight)}px`;
	redraw();
}

/** @param {Track} track */
function toggle(track) {
	if (!view.folded.delete(track.id))
		view.folded.add(track.id);
	layOut();
	saveSoon();
}

/** @param {number} start @param {number} end */
function show(start, end, margin = 0) {
	const length = Math.min(Math.max((end - start) * (1 + 2 * margin), LEAST_NS), view.end * 1.5);
	view.from = Math.min(Math.max((start + end - length) / 2, -length / 4), view.end - length / 4);
	view.to = view.from + length;
	$("tip").hidden = true;
	redraw();
	saveSoon();
}

const showAll = () => show(report.firmware_ns > report.kernel_ns ? report.firmware_ns : 0, view.end);
const pan = (/** @type {number} */ ns) => show(view.from + ns, view.to + ns);
const zoom = (/** @type {number} */ factor, t = (view.from + view.to) / 2) =>
	show(t - (t - view.from) * factor, t + (view.to - t) * factor);

/**
 * Selects a span and brings it into view. A margin also zooms to it.
 * @param {Span} span @param {number} [margin]
 */
function reveal(span, margin) {
	const start = startOf(span), end = endOf(span), room = scroller.clientHeight - AXIS;

	if (view.folded.has(span.row.track.id))
		toggle(span.row.track);
	if (margin !== undefined && end > start)
		show(start, end, margin);
	else if (end < view.from || start > view.to)
		pan((start + end - view.from - view.to) / 2);
	if (span.row.y < scroller.scrollTop || span.row.y + ROW > scroller.scrollTop + room)
		scroller.scrollTop = span.row.y - room * 0.7;
	select(span);
}

/** @param {Span | undefined} span */
function select(span) {
	view.selected = span;
	$("tip").hidden = true;
	showDetails();
	redraw();
	saveSoon();
}

/**
 * A move that Back undoes.
 * @param {() => void} move
 */
function navigate(move) {
	save();
	move();
	history.pushState(null, "", address());
}

function address() {
	const span = view.selected, parts = new URLSearchParams({
		from: `${+view.from.toFixed(2)}`, to: `${+view.to.toFixed(2)}`, top: `${Math.round(scroller.scrollTop)}`,
		folded: [...view.folded].join("."), selected: span ? `${span.row.id}.${span.at}` : "",
		finding: view.finding < 0 ? "" : `${view.finding}`, search: searchBox.value, flame: flameRange.value,
	});
	return `#${new URLSearchParams([...parts].filter(([, value]) => value))}`;
}

function save() {
	clearTimeout(saveTimer);
	history.replaceState(null, "", address());
}

/** Browsers limit how often the address may change. */
function saveSoon() {
	clearTimeout(saveTimer);
	saveTimer = setTimeout(() => (save(), showFlame()), 100);
}

/** The address may be another page's, or typed. */
function restore() {
	const parts = new URLSearchParams(location.hash.slice(1)), number = (key = "") => parseFloat(parts.get(key) || "");
	const list = (key = "") => (parts.get(key) || "").split(".").filter(Boolean).map(Number);
	const [row, at] = list("selected"), isSaved = number("to") - number("from") > 0;

	view.folded = new Set(isSaved ? list("folded") : threads.filter(track => track.thread && track.thread.idle).map(track => track.id));
	view.finding = boot.why[number("finding")] ? number("finding") : -1;
	searchBox.value = parts.get("search") || "";
	flameRange.value = parts.get("flame") || "";
	layOut();
	if (isSaved)
		show(number("from"), number("to"));
	else
		showAll();
	scroller.scrollTop = number("top") || 0;
	select(rows[row] && at in rows[row].starts && at < rows[row].size ? { row: rows[row], at } : undefined);
	search();
}
