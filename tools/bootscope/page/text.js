// SPDX-License-Identifier: MIT
// The boot, and how its figures and names are written.
"use strict";

const $ = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @type {Boot} */
const boot = JSON.parse($("data").textContent || "");
const report = boot.report;
const inTicks = report.lacks.some(lack => lack.kind === "clock_rate");

const count = (/** @type {number} */ n) => n.toLocaleString("en");

/**
 * As the report has it.
 * @param {number} ns
 */
function time(ns) {
	const size = Math.abs(ns);
	if (inTicks)
		return `${count(Math.round(ns))} ticks`;
	const [unit, name] = size >= 1e9 ? [1e9, "s"] : size >= 1e6 ? [1e6, "ms"] : [1e3, "µs"];
	return `${(ns / unit).toFixed(3)} ${name}`;
}

/**
 * The last folder is enough in a table.
 * @param {string | null} line
 */
const shortLine = line => (line || "").split("/").slice(-2).join("/");

/**
 * Text from the trace only ever goes in through this, as text.
 * @param {Element} parent @param {string} tag
 */
function add(parent, tag, text = "", className = "") {
	return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text, className }));
}

/**
 * Never a red or a purple, which mean trouble.
 * @param {string} name
 */
function colourOf(name) {
	return `hsl(${70 + [...name].reduce((hash, c) => (hash * 31 + c.charCodeAt(0)) % 997, 7) % 170} 45% 78%)`;
}
