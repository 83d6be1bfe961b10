type Reader = {
	/** The most bytes that the line now being read may have. */
	longest(): number;
	onLine(line: string): void;
	onTooLong(): void;
};

/** Returns a listener for a stream's chunks. A line that is too long is never held whole, and ends the reading. */
export function splitLines({longest, onLine, onTooLong}: Reader): (chunk: Buffer) => void {
	let pieces: Buffer[] = [];
	let size = 0;
	let isOver = false;
	return chunk => {
		let start = 0;
		while (!isOver && start < chunk.length) {
			const end = chunk.indexOf('\n', start);
			const piece = chunk.subarray(start, end < 0 ? undefined : end);
			pieces.push(piece);
			size += piece.length;
			isOver = size > longest();
			if (isOver) onTooLong();
			if (isOver || end < 0) return;
			const line = Buffer.concat(pieces).toString();
			pieces = [];
			size = 0;
			start = end + 1;
			onLine(line);
		}
	};
}
