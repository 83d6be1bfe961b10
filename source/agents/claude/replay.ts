import {type IBufferCell, Terminal} from '@xterm/headless';

function styleOf(cell: IBufferCell): string {
	const colour = cell.getFgColor();
	const foreground = cell.isFgRGB()
		? `;38;2;${colour >> 16};${(colour >> 8) & 255};${colour & 255}`
		: cell.isFgPalette()
			? `;38;5;${colour}`
			: '';
	return `\u001b[0${cell.isBold() ? ';1' : ''}${cell.isDim() ? ';2' : ''}${foreground}m`;
}

/** The screen that some terminal output leaves. It is wider and taller than a session's, so nothing wraps. */
export async function replay(output: string): Promise<string> {
	const terminal = new Terminal({cols: 300, rows: 100, scrollback: 0, allowProposedApi: true});
	await new Promise<void>(done => terminal.write(output, done));
	const lines = Array.from({length: terminal.rows}, (_, row) => {
		const line = terminal.buffer.active.getLine(row);
		let [text, style] = ['', ''];
		for (let column = 0; line?.translateToString(true, column).trim(); column++) {
			const cell = line.getCell(column);
			if (!cell || cell.getWidth() === 0) continue;
			text += (styleOf(cell) === style ? '' : styleOf(cell)) + (cell.getChars() || ' ');
			style = styleOf(cell);
		}
		return text;
	});
	terminal.dispose();
	return lines.join('\n');
}
