import {printable} from './printable.js';
import {fit, textWidth} from './width.js';

export function table(rows: readonly string[][], empty = ''): string[] {
	if (rows.length === 0) return [empty];
	const cells = rows.map(row => row.map(printable));
	const widths: number[] = [];
	for (const row of cells)
		for (const [column, cell] of row.slice(0, -1).entries())
			widths[column] = Math.max(widths[column] ?? 0, textWidth(cell));
	return cells.map(row =>
		row
			.map((cell, column) => (column === row.length - 1 ? cell : fit(cell, widths[column] ?? 0)))
			.join('  ')
			.trimEnd(),
	);
}
