// SPDX-License-Identifier: MIT
// Finding spans by name, value or text, in the order that they began.

/**
 * A whole name matches only itself, * is a wildcard, and anything else is a part.
 * @param {string} query
 */
function patternFor(query) {
	const escaped = query.replace(/[\\^$.+?()[\]{}|]/g, "\\$&").replace(/\*+/g, ".*");
	const whole = new RegExp(`^${escaped}(-\\d+| \\[.*\\])?$`, "i");

	return query.includes("*") || names.some(name => whole.test(name)) ? whole : new RegExp(escaped, "i");
}

/**
 * Whether a value is the query, or is an error with that number or name.
 * @param {string} query
 */
function valueTest(query) {
	const wanted = new TextEncoder().encode(query.replace(/^-(?=[A-Z])/, ""));
	const isAt = (/** @type {number} */ at) =>
		wanted.every((byte, i) => texts[at + i] === byte) && [0, 32, 41].includes(texts[at + wanted.length]);

	return (/** @type {Row} */ row, /** @type {number} */ at) => row.values[at] > 0 && (
		texts[row.values[at]] === wanted[0] && isAt(row.values[at]) ||
		(row.flags[at] & FAILED) > 0 && textAt(row.values[at]).endsWith(`(${query.replace(/^-/, "")})`));
}

function search() {
	const query = searchBox.value.trim(), pattern = patternFor(query), hasValue = valueTest(query);
	const isNumber = /^-?(0x[\da-f]+|\d+)$/i.test(query), isName = isNumber || pattern.source.startsWith("^");
	const named = names.map(name => !isNumber && pattern.test(name));
	const hasCalls = threads.some(track => track.calls.length);

	for (const row of rows) {
		row.hits = [];
		// An initcall is found as a call.
		if (!query || hasCalls && row.kind === "initcall")
			continue;
		for (let at = 0; at < row.size; at++)
			if (row.kind === "message" ? !isName && pattern.test(nameOf({ row, at })) : named[row.names[at]] || hasValue(row, at))
				row.hits.push(at);
	}
	showMatches();
	redraw();
	saveSoon();
}

/** @param {Span} a @param {Span} b */
const byStart = (a, b) => startOf(a) - startOf(b) || a.row.id - b.row.id || a.at - b.at;

/**
 * How many of a row's hits come before a span.
 * @param {Row} row @param {Span} span
 */
function hitsBefore(row, span) {
	let low = 0;
	for (let high = row.hits.length; low < high;) {
		const middle = (low + high) >> 1;
		if (byStart({ row, at: row.hits[middle] }, span) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

const isHit = (/** @type {Span} */ span) => span.row.hits[hitsBefore(span.row, span)] === span.at;

function showMatches() {
	const total = count(rows.reduce((sum, row) => sum + row.hits.length, 0)), span = view.selected;

	$("matches").textContent = !searchBox.value.trim() ? "" : span && isHit(span) ?
		`${count(rows.reduce((sum, row) => sum + hitsBefore(row, span), 1))} of ${total}` : `${total} found`;
}

/** @param {number} step 1 or -1 @param {Span} [from] a hit @returns {Span | undefined} */
function hitAfter(step, from) {
	return rows.map(row => {
		const place = from ? hitsBefore(row, from) + (step < 0 ? -1 : +(row === from.row)) : step < 0 ? row.hits.length - 1 : 0;
		return { row, at: row.hits[place] };
	}).filter(hit => hit.at !== undefined).sort((a, b) => step * byStart(a, b))[0];
}

/** @param {number} step */
function findNext(step) {
	const hit = view.selected && isHit(view.selected) && hitAfter(step, view.selected) || hitAfter(step);

	if (hit) {
		const share = (endOf(hit) - startOf(hit)) / (view.to - view.from);
		navigate(() => reveal(hit, share < 0.01 || share > 1 ? 2 : undefined));
		showMatches();
	}
}

/**
 * Searches for a function, and goes to its longest call.
 * @param {string} name
 */
function findFunction(name) {
	/** @type {Span | undefined} */
	let longest;

	searchBox.value = name;
	search();
	for (const row of rows)
		for (const at of row.hits)
			if (names[row.names[at]] === name && (!longest || row.ends[at] - row.starts[at] > endOf(longest) - startOf(longest)))
				longest = { row, at };
	if (longest)
		reveal(longest, 0.2);
	showMatches();
}
