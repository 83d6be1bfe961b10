/** In milliseconds. A terminal has one line that is rewritten; anything else gets whole lines, seldom. */
const pace = {first: 300, terminal: 100, other: 2000};

const megabytes = (bytes: number) => Math.round(bytes / 1e6);

/** Shows how far a slow search has come, on standard error. */
export class Progress {
	private due = Date.now() + pace.first;
	private isShown = false;

	show(done: number, total: number): void {
		if (Date.now() < this.due) return;
		const {isTTY} = process.stderr;
		const text = `Searched ${megabytes(done)} of ${megabytes(total)} MB…`;
		process.stderr.write(isTTY ? `\r${text}` : `${text}\n`);
		this.isShown = isTTY;
		this.due = Date.now() + (isTTY ? pace.terminal : pace.other);
	}

	clear(): void {
		if (this.isShown) process.stderr.write('\r\u001b[K');
		this.isShown = false;
	}
}
