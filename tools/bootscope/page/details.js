// SPDX-License-Identifier: MIT
// The selected span as text, and the chain of a failure.

const functionRows = new Map(report.functions.map(row => [row.name, row]));

/**
 * The span of each call from a failed initcall down to its cause.
 * @param {number} index
 */
function chainOf(index) {
	return (index < 0 ? [] : boot.why[index].calls).map(({ name, thread, start_ns }) => {
		const start = onAxis(start_ns);

		for (const row of threads[thread] ? threads[thread].calls : [])
			for (let at = row.reaching(start); at < row.size && row.starts[at] <= start; at++)
				if (row.starts[at] === start && names[row.names[at]] === name)
					return { row, at };
	});
}

/**
 * Shows as much of the chain as leaves its cause wide enough to read.
 * @param {number} index
 */
function showFinding(index) {
	const chain = /** @type {Span[]} */ (chainOf(index).filter(Boolean)), cause = chain[chain.length - 1];
	const length = (/** @type {Span} */ span) => endOf(span) - startOf(span);
	const at = report.initcalls.findIndex(row => row.name === boot.why[index].initcall && row.result);

	view.finding = index;
	if (cause) {
		const widest = chain.find(link => length(link) <= 8 * length(cause) &&
			startOf(link) <= startOf(cause) && endOf(link) >= endOf(cause)) || cause;
		show(startOf(widest), endOf(widest), 0.15);
		reveal(cause);
	} else if (at >= 0) {
		reveal({ row: overview.initcalls, at }, 0.05);
	}
}

/** @param {Span} span @returns {[string, string][]} */
function factsOf(span) {
	const { row, at } = span, start = startOf(span), end = endOf(span), flags = row.flags[at], track = row.track;
	const isCall = row.kind === "call", caller = callerOf(span), known = functionRows.get(nameOf(span));
	const off = (/** @type {number} */ flag) => isCall && filled(track.absences, start, end, flag);
	const part = (/** @type {number | false} */ ns) => ns ? time(ns) : "";
	const result = row === overview.initcalls && report.initcalls[at].result;

	return /** @type {[string, string][]} */ ([
		[row.kind, nameOf(span)], ["value", result ? `${result}` : textAt(row.values[at])],
		["arguments", isCall ? textAt(row.args[at]) : ""],
		["total", row.kind === "message" ? "" : time(end - start)],
		["self", isCall ? time(end - start - filled(row.beside(1), start, end)) : ""],
		["asleep", part(off(ASLEEP))], ["ready", part(off(READY))], ["start", time(start)],
		["caller", caller ? nameOf(caller) : ""], ["in thread", track.thread ? track.title : ""],
		["CPU", row.kind === "thread" ? `${lanes.indexOf(row)}` : ""], ["source", known && known.line || ""],
		["note", flags & STOPPED ? "the boot stopped in it" : flags & CUT_OFF ? "cut off: it took at least that" :
			flags & UNFINISHED ? "no return was recorded" : flags & IN_IRQ ? "in an interrupt" : ""],
	]).filter(([, text]) => text);
}

/** @param {Finding} finding */
const causeText = finding => finding.cause ?
	`${finding.certain ? "Cause" : "Likely cause"}: ${finding.cause}${finding.line ? `, at ${shortLine(finding.line)}` : ""}` :
	"Its calls are not in the trace";

/** @param {Finding} finding */
function showChain(finding) {
	const spans = chainOf(view.finding);

	add($("details"), "h3", causeText(finding));
	fill(add($("details"), "table"), [], finding.calls.map((call, i) => {
		const span = spans[i];
		return { cells: [`${"\u00a0".repeat(2 * Math.min(i, 12))}${call.name}()${call.result && ` = ${call.result}`}`],
			go: span && (() => reveal(span, 0.15)) };
	}), Infinity);
	if (finding.candidates.length > 1)
		add($("details"), "div", `Or else: ${finding.candidates.slice(1).join(", ")}`);
	if (finding.doubt)
		add($("details"), "div", `Not certain, as ${finding.doubt}`, "quiet");
}

function showDetails() {
	$("details").replaceChildren();
	const list = add($("details"), "dl");

	for (const [label, text] of view.selected ? factsOf(view.selected) : []) {
		const item = add(list, "div");
		add(item, "dt", label);
		add(item, "dd", text);
	}
	if (!view.selected)
		add($("details"), "span", "Select a span to see its times, value, caller and line.", "quiet");
	if (view.finding >= 0)
		showChain(boot.why[view.finding]);
}
