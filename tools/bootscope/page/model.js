// SPDX-License-Identifier: MIT
// Tracks of rows of spans.

// The first five are the tool's.
const FAILED = 1, IN_IRQ = 2, UNFINISHED = 4, CUT_OFF = 8, OPEN = 16, STOPPED = 32, ASLEEP = 64, READY = 128;
const ENODEV = -19;

/** Functions come first. */
const names = [...boot.functions, "?"];
const numbers = new Map(names.map((name, i) => [name, i]));
/** @type {Row[]} */
const rows = [];
/** @type {Track[]} */
const tracks = [];
/** The decoded calls, in which their texts stay until they are shown. */
let texts = new Uint8Array(1);

/** @param {string} name */
function numberOf(name) {
	if (!numbers.has(name))
		numbers.set(name, names.push(name) - 1);
	return numbers.get(name) || 0;
}

/** @param {number} at */
const textAt = at => at ? new TextDecoder().decode(texts.subarray(at, texts.indexOf(0, at))) : "";

/**
 * A dump takes far longer than the boot, so the axis leaves it out.
 * @param {number} ns
 */
function onAxis(ns) {
	let out = 0;
	for (const [start, end] of boot.dumps)
		out += Math.min(Math.max(ns, start), end) - start;
	return ns - out;
}

/** @param {BootReport} of */
const levelsOf = of => of.levels.filter(level => !level.name.endsWith(": (dump)"));

/** Spans that do not overlap, in order. */
class Row {
	/** @param {Track} track @param {string} kind what its spans are */
	constructor(track, kind) {
		this.track = track;
		this.kind = kind;
		this.id = rows.push(this) - 1;
		this.size = 0;
		this.starts = this.ends = new Float64Array();
		this.names = this.values = this.args = new Uint32Array();
		this.flags = new Uint8Array();
		/**
		 * These are drawn however short they are.
		 * @type {number[]}
		 */
		this.failures = [];
		/** @type {number[]} */
		this.hits = [];
		this.y = 0;
	}

	grow() {
		const room = 4 * this.size + 16, old = { ...this };
		(this.starts = new Float64Array(room)).set(old.starts);
		(this.ends = new Float64Array(room)).set(old.ends);
		(this.names = new Uint32Array(room)).set(old.names);
		(this.values = new Uint32Array(room)).set(old.values);
		(this.args = new Uint32Array(room)).set(old.args);
		(this.flags = new Uint8Array(room)).set(old.flags);
	}

	/** @param {number} name @param {number} start @param {number} end */
	push(name, start, end, flags = 0) {
		if (this.size === this.starts.length)
			this.grow();
		this.names[this.size] = name;
		this.starts[this.size] = start;
		this.finish(this.size, end, flags);
		return this.size++;
	}

	/** @param {number} at @param {number} end @param {number} flags */
	finish(at, end, flags) {
		this.ends[at] = end;
		this.flags[at] = flags;
		if (flags & FAILED)
			this.failures.push(at);
	}

	/**
	 * The first place, from low on, whose span ends at t or later.
	 * @param {number} t @param {number[]} [among] places to choose from
	 */
	reaching(t, low = 0, among) {
		for (let high = among ? among.length : this.size; low < high;) {
			const middle = (low + high) >> 1;
			if (this.ends[among ? among[middle] : middle] < t)
				low = middle + 1;
			else
				high = middle;
		}
		return low;
	}

	/**
	 * The row's neighbour in its track.
	 * @param {number} step @returns {Row | undefined}
	 */
	beside(step) {
		return this.track.calls[this.track.calls.indexOf(this) + step];
	}
}

class Track {
	/** @param {string} title @param {ThreadData} [thread] */
	constructor(title, thread) {
		this.id = tracks.push(this) - 1;
		this.title = title;
		this.thread = thread;
		/** @type {Row[]} */
		this.heads = [];
		/**
		 * A row for each depth.
		 * @type {Row[]}
		 */
		this.calls = [];
		/** @type {Row | undefined} */
		this.absences = undefined;
		/** @type {Row | undefined} */
		this.messages = undefined;
		this.y = 0;
	}

	/** @param {string} kind */
	addRow(kind) {
		const row = new Row(this, kind);
		this.heads.push(row);
		return row;
	}
}

const threadName = (/** @type {{name: string, pid: number}} */ thread) => `${thread.name}-${thread.pid}`;
const startOf = (/** @type {Span} */ span) => span.row.starts[span.at];
const endOf = (/** @type {Span} */ span) => span.row.ends[span.at];
const nameOf = (/** @type {Span} */ span) =>
	span.row.kind === "message" ? textAt(span.row.args[span.at]) : names[span.row.names[span.at]];
const isFault = (/** @type {number | null} */ result) => result !== 0 && result !== ENODEV;

/** @param {Span} span @returns {Span | undefined} */
function callerOf(span) {
	const row = span.row.kind === "call" && span.row.beside(-1);
	return row ? { row, at: Math.min(row.reaching(endOf(span)), row.size - 1) } : undefined;
}

/**
 * How much of a range a row's spans fill.
 * @param {Row | undefined} row @param {number} from @param {number} to
 */
function filled(row, from, to, flags = 0) {
	let ns = 0;
	for (let at = row ? row.reaching(from) : 0; row && at < row.size && row.starts[at] < to; at++)
		if (!flags || row.flags[at] & flags)
			ns += Math.min(row.ends[at], to) - Math.max(row.starts[at], from);
	return ns;
}

/**
 * Its programs, levels and initcalls.
 * @param {string} title @param {BootReport} of
 */
function addOverview(title, of, place = onAxis) {
	const track = new Track(title);
	/** @param {string} kind @param {(Timed & {result?: number | null})[]} list */
	const addAll = (kind, list) => {
		const row = track.addRow(kind);
		for (const { name, start_ns, ns, result = 0 } of list)
			row.push(numberOf(name), place(start_ns), place(start_ns) + ns,
				result === null ? STOPPED : isFault(result) ? FAILED : 0);
		return row;
	};
	return { programs: addAll("program", of.programs), levels: addAll("level", levelsOf(of)),
		initcalls: addAll("initcall", of.initcalls) };
}

/** @param {ThreadData} thread */
function addThread(thread) {
	const program = report.programs.length > 2 ? `${report.programs[thread.program + 1].name}: ` : "";
	const track = new Track(program + (thread.idle ? `idle, CPU ${thread.cpu}` : threadName(thread)), thread);

	for (const [start, woken, end, awaited] of thread.absences) {
		track.absences = track.absences || track.addRow("wait");
		if (woken > start)
			track.absences.push(numberOf(`waiting for ${awaited}`), onAxis(start), onAxis(woken), ASLEEP);
		track.absences.push(numberOf("ready for a CPU"), onAxis(woken), onAxis(end), READY);
	}
	return track;
}

const overview = addOverview("Boot", report);
if (boot.old_report)
	addOverview(`Before: ${boot.old_log}`, boot.old_report, ns => ns);
const cpuTrack = new Track(report.cpus > 1 ? `CPUs 0 to ${report.cpus - 1}` : "CPU 0");
const lanes = Array.from({ length: report.cpus }, () => cpuTrack.addRow("thread"));
const threads = boot.threads.map(addThread);

const lastEnd = () => rows.reduce((end, row) => Math.max(end, row.size && row.ends[row.size - 1]), 1);
