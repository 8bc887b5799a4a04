// SPDX-License-Identifier: MIT
// The calls of a range, merged by their callers.

const LEAST_SHARE = 0.002;
let flameKey = "";

class Flame {
	/** @param {number} name */
	constructor(name) {
		this.name = name;
		this.ns = 0;
		/** @type {Map<number, Flame>} */
		this.children = new Map();
	}

	/** @param {number} name */
	child(name) {
		let child = this.children.get(name);
		if (!child)
			this.children.set(name, child = new Flame(name));
		return child;
	}
}

/** @param {Flame} root @param {Track} track @param {number} from @param {number} to */
function mergeTrack(root, track, from, to) {
	/** @param {number} depth @param {Flame} parent @param {number} until */
	function merge(depth, parent, until) {
		const row = track.calls[depth];
		let sum = 0;

		while (row && next[depth] < row.size && row.starts[next[depth]] < until) {
			const at = next[depth]++, start = Math.max(row.starts[at], from), end = Math.min(row.ends[at], to);
			const node = parent.child(row.names[at]), ns = end - start - filled(track.absences, start, end);
			node.ns += ns;
			sum += ns;
			merge(depth + 1, node, end);
		}
		return sum;
	}
	const next = track.calls.map(row => row.reaching(from + 0.001)), own = root.child(numberOf(track.title));
	const ns = merge(0, own, to);

	own.ns += ns;
	root.ns += ns;
}

/** @param {Flame} node @param {number} whole @returns {number} its height in rows */
function placeFlame(node, whole, left = 0, depth = 0) {
	const name = names[node.name], box = add($("flame"), "button", name);
	let height = depth + 1;

	box.title = `${name}: ${time(node.ns)}, ${(100 * node.ns / whole).toFixed(1)}%`;
	Object.assign(box.style, { left: `${100 * left / whole}%`, width: `${100 * node.ns / whole}%`,
		top: `${depth * ROW}px`, background: colourOf(name) });
	box.onclick = () => depth > 1 && goToChart(() => findFunction(name));
	for (const child of [...node.children.values()].sort((a, b) => b.ns - a.ns)) {
		if (child.ns >= LEAST_SHARE * whole)
			height = Math.max(height, placeFlame(child, whole, left, depth + 1));
		left += child.ns;
	}
	return height;
}

function showFlame() {
	const span = flameRange.value === "selected" && view.selected;
	const [from, to] = span ? [startOf(span), endOf(span)] : flameRange.value === "view" ? [view.from, view.to] : [0, view.end];
	const own = span && span.row.track.thread && span.row.track, key = `${from} ${to} ${own && own.id}`;
	const root = new Flame(numberOf("all"));

	if (key === flameKey)
		return;
	flameKey = key;
	for (const track of own ? [own] : threads.filter(track => track.thread && !track.thread.idle))
		mergeTrack(root, track, from, to);
	$("flame").replaceChildren();
	if (root.ns <= 0)
		add($("flame"), "span", "The trace has no calls there.", "quiet");
	$("flame").style.height = root.ns > 0 ? `${placeFlame(root, root.ns) * ROW}px` : "";
}
