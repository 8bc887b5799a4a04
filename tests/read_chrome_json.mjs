// SPDX-License-Identifier: MIT
// Prints the calls that DevTools' trace engine finds: [track, depth, name, microseconds].
// Usage: node read_chrome_json.mjs NODE_FOLDER TRACE
const [folder, trace] = process.argv.slice(2);
const engine = await import(`${folder}/node_modules/@paulirish/trace_engine/analyze-trace.mjs`);
const { data } = (await engine.analyzeTrace(trace)).parsedTrace;
const rows = [];

function visit(track, node) {
	rows.push([track, node.depth, node.entry.name, node.entry.dur ?? null]);
	node.children.forEach(child => visit(track, child));
}

for (const { threads } of data.Renderer.processes.values())
	for (const thread of threads.values())
		thread.tree?.roots.forEach(root => visit(thread.name, root));
console.log(JSON.stringify(rows));
