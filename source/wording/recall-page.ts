/** In bytes, which keeps a page well under what an agent accepts from a tool, in any script. */
const pageSize = 16_000;

/** A long line is wrapped, so that any line fits on a page. */
const linePiece = /.{1,1000}/gsu;

function wrap(line: string): string[] {
	const [first = '', ...rest] = line.match(linePiece) ?? [];
	return [first, ...rest.map(piece => `> ${piece}`)];
}

/** As many lines as a model should be given at once, after some that it has seen. */
export class Page {
	isFull = false;
	private readonly lines: string[] = [];
	private skipped = 0;
	private bytes = 0;

	constructor(private readonly skip: number) {}

	get isEmpty(): boolean {
		return this.lines.length === 0;
	}

	add(lines: readonly string[]): void {
		for (const line of lines.flatMap(wrap)) {
			if (this.skipped < this.skip) {
				this.skipped++;
				continue;
			}
			this.bytes += Buffer.byteLength(line) + 1;
			this.isFull = this.bytes > pageSize;
			if (this.isFull) return;
			this.lines.push(line);
		}
	}

	/** The lines, and how to get the rest. */
	finish(): string[] {
		if (this.isEmpty) return ['There is nothing more to show.'];
		if (!this.isFull) return this.lines;
		const next = this.skip + this.lines.length;
		return [...this.lines, '', `The rest is cut. For it, call again with the same arguments and skip: ${next}.`];
	}
}
