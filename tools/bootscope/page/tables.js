// SPDX-License-Identifier: MIT
// The report, why and path, with each row leading into the chart.

const FIRST_ROWS = 10;

/** @typedef {{cells: string[], note?: string, className?: string, bar?: number[], go?: () => void}} TableRow */

/** @param {() => void} move */
function goToChart(move) {
	navigate(move);
	$("timeline").scrollIntoView({ block: "nearest" });
	scroller.focus({ preventScroll: true });
}

/**
 * The first cell is text, and the others are figures.
 * @param {HTMLElement} table @param {TableRow} row
 */
function addRow(table, { cells, note, className = "", bar, go }) {
	const row = add(table, "tr", "", className);

	cells.forEach((text, i) => add(row, "td", text, i ? "number" : ""));
	if (note)
		add(row.children[0], "small", note);
	if (bar)
		Object.assign(add(add(row, "td", "", "bar"), "div").style, { marginLeft: `${98 * bar[0]}%`, width: `${98 * bar[1]}%` });
	if (go) {
		row.classList.add("jump");
		row.tabIndex = 0;
		row.onclick = () => String(getSelection()) || goToChart(go);
		row.onkeydown = event => event.key === "Enter" && (event.stopPropagation(), goToChart(go)) || undefined;
	}
}

/** @param {HTMLElement} table @param {string[]} heads @param {TableRow[]} list */
function fill(table, heads, list, most = FIRST_ROWS, none = "") {
	table.replaceChildren();
	if (!list.length && none)
		add(table, "caption", none, "quiet");
	if (list.length && heads.length) {
		const head = add(table, "tr");
		heads.forEach((text, i) => add(head, "th", text, i ? "number" : ""));
	}
	list.slice(0, most).forEach(row => addRow(table, row));
	if (list.length > most)
		add(add(add(table, "tr"), "td"), "button", `All ${count(list.length)}`).onclick = () => {
			fill(table, heads, list, Infinity);
			/** @type {HTMLElement} */ (table.children[most + +!!heads.length]).focus();
		};
}

const goTo = (/** @type {Row} */ row, /** @type {number} */ at) => () => reveal({ row, at }, 0.05);
const goToFunction = (/** @type {string} */ name) => () => findFunction(name.replace(/\+0x.*?( \[|$)/, "$1"));

/** @param {number} pid @param {number} start @param {number} ns */
const goToThread = (pid, start, ns) => () => {
	const from = onAxis(start), track = threads.find(({ thread, calls }) =>
		thread && thread.pid === pid && calls.length && calls[0].ends[calls[0].size - 1] >= from);

	show(from, from + ns, 0.05);
	if (track)
		scroller.scrollTop = track.y;
};

/** @param {number} calls */
function showSummary(calls) {
	const [earlier, ...traced] = report.programs, lost = Object.values(report.lost).reduce((a, b) => a + b);
	const state = report.stopped ? "stopped" : time(report.kernel_ns);

	document.title = `${boot.log === "-" ? traced.map(program => program.name).join(", ") : boot.log}, ${state} · bootscope`;
	for (const [value, label] of [...[...traced, earlier].map(program => [time(program.ns), program.name]),
		[count(calls), "calls"], [`${report.cpus}`, report.cpus > 1 ? "CPUs" : "CPU"], [count(lost), "records lost"]]) {
		const item = add($("summary"), "span");
		add(item, "b", value);
		item.append(label);
	}
	for (const lack of report.lacks)
		add($("summary"), "span", `Warning: ${lack.text}`, "lack");
	for (const [, colour, text] of [...LEGEND, [0, HIT, "matches the search"]]) {
		const item = add($("legend"), "span");
		add(item, "i").style.background = `${colour}`;
		item.append(`${text}`);
	}
}

function showTimes() {
	const end = lastEnd();
	/** @param {Row} row @param {Timed[]} list @returns {(TableRow & {start: number})[]} */
	const bars = (row, list) => list.map(({ name, ns }, at) => ({ cells: [name, time(ns)], className: row.kind,
		start: row.starts[at], bar: [row.starts[at] / end, ns / end], go: goTo(row, at) }));

	fill($("waterfall"), [], [...bars(overview.programs, report.programs), ...bars(overview.levels, levelsOf(report))]
		.sort((a, b) => a.start - b.start), Infinity);
	fill($("initcalls"), [], report.initcalls.map((row, at) => ({ ...row, at })).sort((a, b) => b.ns - a.ns).map(row => ({
		cells: [row.name, row.level || "", time(row.ns)], className: isFault(row.result) ? "failed" : "",
		go: goTo(overview.initcalls, row.at) })), FIRST_ROWS, "None");
	fill($("functions"), ["", "self", "total", "calls"], [...report.functions].sort((a, b) => b.work_ns - a.work_ns).map(row => ({
		cells: [row.name, time(row.work_ns), time(row.total_ns), count(row.calls)], note: shortLine(row.line),
		go: goToFunction(row.name) })), FIRST_ROWS, "Boot with ftrace=function_graph to see them");
}

function showWaiting() {
	fill($("waits"), ["", "asleep", "ready", "times"], report.waits.map(row => ({
		cells: [`${row.thread}-${row.pid}, for ${row.for}`, time(row.asleep_ns), time(row.ready_ns), count(row.count)],
		note: row.function ? `in ${row.function}` : "",
		go: goToThread(row.pid, row.first_ns, (row.asleep_ns + row.ready_ns) / row.count) })), FIRST_ROWS, "No thread waited");
	fill($("path"), [], boot.path.spans.map(leg => ({
		cells: [`${leg.thread}-${leg.pid}${leg.ends ? `, which then ${leg.ends}` : ""}`, time(leg.ns)],
		note: leg.functions.slice(0, 3).map(row => `${row.name} ${time(row.ns)}${row.waits_for ? `, waiting for ${row.waits_for}` : ""}`).join("; "),
		go: goToThread(leg.pid, leg.start_ns, leg.ns) })));
}

function showFailures() {
	const depth = report.deepest_stack.reduce((sum, row) => sum + row.bytes, 0);

	fill($("failures"), [], boot.why.map((finding, index) => ({
		cells: [finding.initcall || "", finding.errno === null ? "did not return" : `${finding.errno}${finding.error ? ` (${finding.error})` : ""}`],
		note: finding.errno !== null && isFault(finding.errno) ? causeText(finding) : "",
		className: isFault(finding.errno) ? "failed" : "quiet",
		go: finding.errno === null ? goToStop : () => showFinding(index) }))
		.filter(row => row.cells[0]).sort((a, b) => a.className.localeCompare(b.className)), FIRST_ROWS, "Nothing failed");
	fill($("stack"), [], report.deepest_stack.map(row => ({ cells: [row.name, count(row.bytes)], note: shortLine(row.line),
		bar: [0, row.bytes / depth], go: goToFunction(row.name) })), 2 * FIRST_ROWS, "Boot with stacktrace to see it");
	if (depth)
		$("stack-title").append(`: ${count(depth)} bytes`);
}

/** The innermost call that was open where the boot stopped; or the innermost of that name. */
function goToStop(name = "") {
	const open = rows.filter(row => row.size && row.flags[row.size - 1] & STOPPED).map(row => ({ row, at: row.size - 1 })).reverse();
	const span = open.find(span => nameOf(span) === name.replace(/\+0x\S*/, "")) || open[0];

	if (span)
		reveal(span, 0.5);
}

/** @param {Element} parent @param {string} title @param {TableRow[]} list @param {string[]} heads */
function addTable(parent, title, list, heads = []) {
	if (list.length) {
		add(parent, "h3", title);
		fill(add(parent, "table"), heads, list);
	}
}

/** @param {Stop} stop */
function showStop(stop) {
	const [left, right] = [0, 1].map(() => add($("stop").children[1], "div"));
	const lines = (/** @type {string[]} */ list) => list.map(text => ({ cells: [text], go: () => goToStop() }));
	const place = [stop.cpu === null ? "" : `CPU ${stop.cpu}`, `thread ${stop.thread ? `${stop.thread}-` : ""}${stop.pid}`,
		stop.initcall && `initcall ${stop.initcall}`, stop.level && `the ${stop.level} level`];

	$("stop").hidden = false;
	fill(add(left, "table"), [], [{ cells: [stop.cause], note: `In ${place.filter(Boolean).join(", ")}`, className: "failed", go: () => goToStop() }]);
	stop.cpus.forEach(({ backtrace }, cpu) => addTable(left, `Backtrace of CPU ${cpu}`, backtrace.map((name, i) => ({
		cells: [name, cpu === stop.cpu ? shortLine(stop.source_lines[i]).replace(/.*\//, "") : ""], go: () => goToStop(name) }))));
	for (const cycle of stop.deadlocks || [])
		addTable(right, "Deadlock", lines(cycle));
	addTable(right, "Threads", (stop.threads || []).map(({ waits, calls }) => ({ cells: [waits], note: calls.join(" ← ") })));
	addTable(right, "Last messages", lines(stop.messages));
	addTable(right, "The console", lines(stop.console));
}

/** @param {Diff} diff */
function showComparison(diff) {
	const [left, right] = [0, 1].map(() => add($("compared").children[1], "div")), heads = ["", "before", "now", "change"];
	const change = (/** @type {number} */ ns) => `${ns > 0 ? "+" : ""}${time(ns)}`;
	const changes = (/** @type {Change[]} */ list) => list.map(row => ({
		cells: [row.name, time(row.old_ns), time(row.new_ns), change(row.new_ns - row.old_ns)],
		className: row.new_ns > row.old_ns ? "failed" : "better", go: goToFunction(row.name) }));

	$("compared").hidden = false;
	$("compared").children[0].textContent =
		`Since ${boot.old_log}: from ${time(diff.old_ns)} to ${time(diff.new_ns)}, ${diff.percent > 0 ? "+" : ""}${diff.percent.toFixed(1)}%`;
	addTable(left, "The boots differ in more than their code", diff.mismatches.map(text => ({ cells: [text] })));
	addTable(left, "What the earlier trace lacks", (boot.old_report || report).lacks.map(lack => ({ cells: [lack.text] })));
	addTable(left, "New failures", diff.new_failures.map(row => ({
		cells: [row.name, row.result === null ? "did not return" : `${row.result}`], className: "failed", go: goToFunction(row.name) })));
	addTable(left, "Levels", changes(diff.levels), heads);
	addTable(left, "Initcalls", changes(diff.initcalls), heads);
	addTable(right, "Functions, by self time", changes(diff.functions), heads);
}
