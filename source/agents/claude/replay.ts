import {type IBufferCell, type IBufferLine, Terminal} from '@xterm/headless';

function colourCodes(cell: IBufferCell): number[] {
	const colour = cell.getFgColor();
	if (cell.isFgRGB()) return [38, 2, colour >> 16, (colour >> 8) & 255, colour & 255];
	return cell.isFgPalette() ? [38, 5, colour] : [];
}

function styleSequence(cell: IBufferCell): string {
	const codes = [0];
	if (cell.isBold()) codes.push(1);
	if (cell.isDim()) codes.push(2);
	return `\u001b[${[...codes, ...colourCodes(cell)].join(';')}m`;
}

function styledLine(line: IBufferLine): string {
	let text = '';
	let style = '';
	const hasTextFrom = (column: number) => line.translateToString(true, column).trim() !== '';
	for (let column = 0; hasTextFrom(column); column++) {
		const cell = line.getCell(column);
		// The second half of a wide character has no width.
		if (!cell || cell.getWidth() === 0) continue;
		const cellStyle = styleSequence(cell);
		if (cellStyle !== style) text += cellStyle;
		text += cell.getChars() || ' ';
		style = cellStyle;
	}
	return text;
}

/** The screen that some terminal output leaves. It is wider and taller than a session's, so nothing wraps. */
export async function replay(output: string): Promise<string> {
	const terminal = new Terminal({cols: 300, rows: 100, scrollback: 0, allowProposedApi: true});
	await new Promise<void>(done => terminal.write(output, done));
	const lines = Array.from({length: terminal.rows}, (_, row) => terminal.buffer.active.getLine(row));
	const screen = lines.map(line => (line ? styledLine(line) : '')).join('\n');
	terminal.dispose();
	return screen;
}
