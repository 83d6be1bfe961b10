import xterm from '@xterm/headless';

const cell = {width: 8.43, height: 17};
const margin = 12;
const palette = ['#484f58', '#ff7b72', '#56d364', '#e3b341', '#79c0ff', '#d2a8ff', '#56d4dd', '#e6edf3'];
const escaped = text => text.replace(/[&<>]/g, character => `&#${character.charCodeAt(0)};`);

function colourOf(at) {
	if (at.isDim()) return '#7d8590';
	return at.isFgPalette() && at.getFgColor() < 16 ? palette[at.getFgColor() % 8] : '#e6edf3';
}

/** Each word is placed on the grid, so the picture lines up in any monospace font. */
async function drawn(capture, columns, rows) {
	const terminal = new xterm.Terminal({cols: columns, rows, allowProposedApi: true});
	await new Promise(done => terminal.write(capture.replaceAll('\n', '\r\n'), done));
	return Array.from({length: rows}, (_, row) => {
		const words = [];
		for (let column = 0; column < columns; column++) {
			const at = terminal.buffer.active.getLine(row).getCell(column);
			if (at.getChars().trim() === '') continue;
			const style = `fill="${colourOf(at)}"${at.isBold() ? ' font-weight="bold"' : ''}`;
			const last = words.at(-1);
			if (last?.style === style && last.end === column)
				Object.assign(last, {text: last.text + at.getChars(), end: column + at.getWidth()});
			else words.push({style, text: at.getChars(), start: column, end: column + at.getWidth()});
		}
		const place = ({start, end}) =>
			`x="${(margin + start * cell.width).toFixed(1)}" y="${(margin + (row + 0.8) * cell.height).toFixed(1)}" textLength="${((end - start) * cell.width).toFixed(1)}"`;
		return words.map(word => `<text ${place(word)} ${word.style}>${escaped(word.text)}</text>`).join('');
	}).join('\n');
}

/** One capture makes a picture; several make an animation, three seconds each. */
export async function svgOf(captures, columns, rows) {
	const frames = await Promise.all(captures.map(capture => drawn(capture, columns, rows)));
	const shown = index =>
		`<animate attributeName="opacity" calcMode="discrete" dur="${frames.length * 3}s" repeatCount="indefinite" values="${frames.map((_, other) => Number(other === index)).join(';')}"/>`;
	const groups = frames.map(
		(frame, index) =>
			`<g opacity="${Number(index === frames.length - 1)}">${frames.length > 1 ? shown(index) : ''}\n${frame}</g>`,
	);
	const size = `width="${Math.round(columns * cell.width + 2 * margin)}" height="${rows * cell.height + 2 * margin}"`;
	return `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="Menlo,'DejaVu Sans Mono',Consolas,monospace" font-size="14">\n<rect ${size} rx="8" fill="#0d1117"/>\n${groups.join('\n')}\n</svg>\n`;
}
