// SPDX-License-Identifier: MIT
// Reads what export/page_data.c writes.

const ENTER = 0, LEAVE = 1, THREAD = 2;

async function unpack() {
	const chunks = boot.calls.map(text => {
		const letters = atob(text), bytes = new Uint8Array(letters.length);
		for (let i = 0; i < bytes.length; i++)
			bytes[i] = letters.charCodeAt(i);
		return bytes;
	});
	const packed = /** @type {ReadableStream} */ (new Response(new Blob(chunks)).body);
	return new Uint8Array(await new Response(packed.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer());
}

/**
 * A thread has a CPU until another is seen there, or it is seen elsewhere.
 * @param {number[]} owners
 */
function handOver(owners, thread = 0, cpu = 0, now = 0) {
	if (owners[cpu] === thread || !lanes[cpu])
		return;
	for (const left of [cpu, owners.indexOf(thread)]) {
		if (owners[left] >= 0) {
			const last = lanes[left].size - 1;
			lanes[left].ends[last] = Math.max(now, lanes[left].starts[last]);
			owners[left] = -1;
		}
	}
	const data = boot.threads[thread], lane = lanes[cpu];
	const start = Math.max(now, lane.size && lane.ends[lane.size - 1]);
	lane.push(numberOf(data.idle ? "idle" : threadName(data)), start, start, data.idle ? ASLEEP : 0);
	owners[cpu] = thread;
}

/** The calls that were open where the boot stopped. */
function markStop() {
	const stop = report.stopped, last = report.programs.length - 2;

	for (const { thread, calls } of threads)
		if (stop && thread && thread.pid === stop.pid && thread.program === last && (!thread.idle || thread.cpu === stop.cpu))
			for (const row of calls.filter(row => row.flags[row.size - 1] & OPEN))
				row.flags[row.size - 1] |= STOPPED;
}

/** Gives the number of calls. */
async function readCalls() {
	const bytes = texts = await unpack(), depths = threads.map(() => 0), owners = lanes.map(() => -1);
	let at = 0, ns = 0, thread = 0, calls = 0;

	function number() {
		let value = 0, scale = 1;
		for (; bytes[at] & 0x80; scale *= 128)
			value += (bytes[at++] & 0x7f) * scale;
		return value + bytes[at++] * scale;
	}

	function text() {
		const start = at;
		while (bytes[at++]);
		return at > start + 1 ? start : 0;
	}

	while (at < bytes.length) {
		const head = number(), step = number(), track = threads[thread];
		ns += step % 2 ? -(step + 1) / 2 : step / 2;
		const now = boot.dumps.length ? onAxis(ns) : ns;

		if ((head & 3) === ENTER) {
			const depth = depths[thread]++, row = track.calls[depth] || (track.calls[depth] = new Row(track, "call"));
			const place = row.push(Math.min(head >> 2, boot.functions.length), now, now);
			row.args[place] = text();
			calls++;
		} else if ((head & 3) === LEAVE) {
			const row = track.calls[--depths[thread]];
			row.finish(row.size - 1, now, head >> 2);
			row.values[row.size - 1] = text();
		} else if ((head & 3) === THREAD) {
			const cpu = number();
			thread = head >> 2;
			if (cpu)
				handOver(owners, thread, cpu - 1, now);
		} else {
			const row = track.messages = track.messages || track.addRow("message");
			const place = row.push(numberOf("message"), now, now);
			row.args[place] = text();
		}
	}
	const end = lastEnd();
	lanes.forEach((lane, cpu) => owners[cpu] >= 0 && (lane.ends[lane.size - 1] = end));
	markStop();
	return calls;
}
