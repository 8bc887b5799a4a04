// SPDX-License-Identifier: MIT
// The tables need no calls, so they come first.

async function start() {
	showTimes();
	showWaiting();
	showFailures();
	if (report.stopped)
		showStop(report.stopped);
	if (boot.diff)
		showComparison(boot.diff);
	showSummary(await readCalls());
	view.end = lastEnd();
	restore();
	listen();
	draw();
	document.body.dataset.ready = "true";
}

start().catch(error => {
	$("matches").textContent = `The calls cannot be read: ${error}`;
	throw error;
});
