// Ink draws each frame cell by cell, though a key changes few of its rows.

/** What is written on each row, in order. Gives nothing for a frame that is clipped sideways. */
function writesByRow(operations, height) {
	const rows = Array.from({length: height}, () => []);
	const clips = [];
	for (const {type, clip, x, y, text, transformers} of operations) {
		if (type === 'clip') clips.push(clip);
		if (type === 'unclip') clips.pop();
		if (type !== 'write') continue;
		const {x1, y1 = 0, y2 = height} = clips.at(-1) ?? {};
		if (x1 !== undefined) return undefined;
		const firstRow = Math.max(y, y1);
		const visibleLines = text.split('\n').slice(firstRow - y, Math.max(0, y2 - y));
		for (const [index, line] of visibleLines.entries()) {
			const shown = transformers.reduce((result, transform) => transform(result, index), line);
			rows[firstRow + index]?.push([x, shown]);
		}
	}
	return rows;
}

/** Ink's `Output`, which draws only the rows that the last frame did not have. A frame that is clipped sideways is left to Ink. */
export function rowByRow(Output) {
	let known = new Map();
	function draw(writes, width) {
		const row = new Output({width, height: 1});
		for (const [x, line] of writes) row.write(x, 0, line, {transformers: []});
		return row.get().output;
	}
	return class extends Output {
		get() {
			const rows = writesByRow(this.operations, this.height);
			if (!rows) return super.get();
			const drawn = new Map();
			const lines = rows.map(writes => {
				const key = `${this.width}\n${writes.join('\n')}`;
				drawn.set(key, drawn.get(key) ?? known.get(key) ?? draw(writes, this.width));
				return drawn.get(key);
			});
			known = drawn;
			return {output: lines.join('\n'), height: lines.length};
		}
	};
}
