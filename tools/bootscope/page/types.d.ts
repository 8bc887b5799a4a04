// SPDX-License-Identifier: MIT
// What the tool puts in the page. Times are the counter's, in nanoseconds.

interface Timed { name: string, start_ns: number, ns: number }
interface Initcall extends Timed { level: string | null, result: number | null }
interface FunctionRow {
	name: string, line: string | null, calls: number,
	work_ns: number, total_ns: number, ready_ns: number, asleep_ns: number
}
interface Stop {
	ns: number, cause: string, cpu: number | null, thread: string | null, pid: number,
	level: string | null, initcall: string | null, cpus: { backtrace: string[] }[],
	source_lines: (string | null)[], messages: string[], console: string[],
	threads?: { waits: string, calls: string[] }[], deadlocks?: string[][]
}
interface BootReport {
	stopped: Stop | null, tracer: string, cpus: number, firmware_ns: number, setup_ns: number, kernel_ns: number,
	lost: Record<string, number>, lacks: { kind: string, text: string }[],
	programs: Timed[], levels: Timed[], initcalls: Initcall[], functions: FunctionRow[],
	waits: { pid: number, thread: string, function: string | null, for: string, count: number,
		asleep_ns: number, ready_ns: number, first_ns: number }[],
	deepest_stack: { name: string, line: string | null, bytes: number }[]
}
interface Finding {
	initcall: string | null, errno: number | null, error: string | null, cause: string | null, line: string | null,
	certain: boolean, candidates: string[], doubt: string | null,
	calls: { name: string, result: string, start_ns: number, thread: number }[]
}
interface Leg {
	thread: string, pid: number, start_ns: number, ns: number, ends: string | null,
	functions: { name: string, ns: number, waits_for: string | null }[]
}
interface Change { name: string, old_ns: number, new_ns: number }
interface Diff {
	old_ns: number, new_ns: number, percent: number, levels: Change[], initcalls: Change[], functions: Change[],
	new_failures: { name: string, result: number | null }[], mismatches: string[]
}
interface ThreadData {
	name: string, pid: number, program: number, idle: number, cpu: number,
	/** It slept from the first to the second, and was ready until the third. */
	absences: [number, number, number, string][]
}
interface Boot {
	calls: string[], threads: ThreadData[], functions: string[], dumps: [number, number][], log: string,
	report: BootReport, why: Finding[], path: { ns: number, spans: Leg[] },
	old_log?: string, old_report?: BootReport, diff?: Diff
}

/** One span: a row, and its place there. */
interface Span { row: Row, at: number }

declare class DecompressionStream extends TransformStream { constructor(format: string) }
