// SPDX-License-Identifier: MIT
// Mouse, touch and keys.

const DRAG_PIXELS = 4;
/** @type {{x: number, y: number, from: number, top: number, isDrag: boolean} | undefined} */
let press;

/** @param {PointerEvent} event */
function showTip(event) {
	const thing = thingAt(event.offsetX, event.offsetY), tip = $("tip");

	tip.hidden = !thing || thing instanceof Track;
	if (!thing || thing instanceof Track)
		return;
	const value = textAt(thing.row.values[thing.at]);
	tip.textContent = `${nameOf(thing)}${value && ` = ${value}`}\n${time(endOf(thing) - startOf(thing))}`;
	tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20))}px`;
	tip.style.top = `${event.clientY + 16}px`;
}

/** @param {PointerEvent} event */
function onMove(event) {
	if (!press)
		return showTip(event);
	press.isDrag = press.isDrag || Math.hypot(event.offsetX - press.x, event.offsetY - press.y) > DRAG_PIXELS;
	if (press.isDrag && !event.shiftKey) {
		scroller.scrollTop = press.top + press.y - event.offsetY;
		pan(press.from + (press.x - event.offsetX) / scale - view.from);
	}
}

/** @param {PointerEvent} event */
function onRelease(event) {
	const thing = thingAt(event.offsetX, event.offsetY);

	if (press && press.isDrag && event.shiftKey) {
		const ends = [press.x, event.offsetX].map(x => view.from + x / scale);
		navigate(() => show(Math.min(...ends), Math.max(...ends)));
	} else if (press && !press.isDrag && thing instanceof Track) {
		toggle(thing);
	} else if (press && !press.isDrag && !(thing instanceof Track)) {
		view.finding = -1;
		select(thing);
	}
	press = undefined;
}

/** @param {WheelEvent} event */
function onWheel(event) {
	const sideways = event.shiftKey ? event.deltaX || event.deltaY : event.deltaX;

	if (event.ctrlKey || event.metaKey)
		zoom(1.004 ** event.deltaY, view.from + event.offsetX / scale);
	else if (event.shiftKey || Math.abs(sideways) > Math.abs(event.deltaY))
		pan(sideways / scale);
	else
		return;
	event.preventDefault();
}

/**
 * Along the selected row, or to the nearest span of another.
 * @param {number} along @param {number} down
 */
function moveSelection(along, down) {
	const span = view.selected, isRow = (/** @type {Track | Row} */ line) => line instanceof Row && line.size > 0;
	const lines = view.lines.filter(line => isRow(line) || line instanceof Track && view.folded.has(line.id));
	const here = span ? Math.max(lines.indexOf(span.row), lines.indexOf(span.row.track)) : -1;
	const line = lines[span ? here + down : 0];
	const row = line instanceof Track ? [...line.heads, ...line.calls].find(isRow) : line;

	if (row) {
		const at = span && along ? span.at + along : row.reaching(span ? startOf(span) + 0.5 : view.from);
		reveal({ row, at: Math.min(Math.max(at, 0), row.size - 1) });
	}
}

function fitSelection() {
	const span = view.selected;
	if (span)
		navigate(() => reveal(span, 0.05));
}

function zoomOnSelection(factor = 1) {
	const middle = view.selected && (startOf(view.selected) + endOf(view.selected)) / 2;
	zoom(factor, middle && middle > view.from && middle < view.to ? middle : undefined);
}

/** @type {Record<string, () => void>} */
const KEYS = {
	"w": () => zoomOnSelection(0.5), "+": () => zoomOnSelection(0.5), "=": () => zoomOnSelection(0.5),
	"s": () => zoomOnSelection(2), "-": () => zoomOnSelection(2),
	"a": () => pan((view.from - view.to) / 5), "d": () => pan((view.to - view.from) / 5),
	"0": () => navigate(showAll), "f": fitSelection, "/": () => searchBox.select(),
	"c": () => view.selected && toggle(view.selected.row.track),
	"escape": () => (view.finding = -1, select(undefined)),
};
/**
 * Elsewhere these scroll the page.
 * @type {Record<string, () => void>}
 */
const CHART_KEYS = {
	arrowleft: () => moveSelection(-1, 0), arrowright: () => moveSelection(1, 0),
	arrowup: () => moveSelection(0, -1), arrowdown: () => moveSelection(0, 1), enter: fitSelection,
};

/** @param {KeyboardEvent} event */
function onKey(event) {
	const key = event.key.toLowerCase(), action = event.target === scroller && CHART_KEYS[key] || KEYS[key];

	if (event.target === searchBox && key === "enter") {
		findNext(event.shiftKey ? -1 : 1);
	} else if (action && event.target !== searchBox && event.target !== flameRange && !event.ctrlKey && !event.metaKey && !event.altKey) {
		event.preventDefault();
		action();
	}
}

function listen() {
	canvas.onpointerdown = event => {
		press = { x: event.offsetX, y: event.offsetY, from: view.from, top: scroller.scrollTop, isDrag: false };
		canvas.setPointerCapture(event.pointerId);
	};
	canvas.onpointermove = onMove;
	canvas.onpointerup = onRelease;
	canvas.onpointercancel = () => press = undefined;
	canvas.onpointerleave = () => $("tip").hidden = true;
	canvas.ondblclick = fitSelection;
	canvas.addEventListener("wheel", onWheel, { passive: false });
	scroller.onscroll = () => ($("tip").hidden = true, redraw(), saveSoon());
	document.onkeydown = onKey;
	searchBox.oninput = search;
	flameRange.onchange = () => (save(), showFlame());
	$("next").onclick = () => findNext(1);
	$("previous").onclick = () => findNext(-1);
	$("in").onclick = KEYS.w;
	$("out").onclick = KEYS.s;
	$("reset").onclick = KEYS[0];
	window.onpopstate = restore;
	new ResizeObserver(layOut).observe(scroller);
}
