import xterm from '@xterm/headless';

const cellSize = {width: 8.43, height: 17};
const margin = 12;
const secondsPerFrame = 3;
const palette = ['#484f58', '#ff7b72', '#56d364', '#e3b341', '#79c0ff', '#d2a8ff', '#56d4dd', '#e6edf3'];
const font = `font-family="Menlo,'DejaVu Sans Mono',Consolas,monospace" font-size="14"`;

const escapeXml = text => text.replace(/[&<>]/g, character => `&#${character.charCodeAt(0)};`);

function chooseColour(cell) {
	if (cell.isDim()) return '#7d8590';
	return cell.isFgPalette() && cell.getFgColor() < 16 ? palette[cell.getFgColor() % 8] : '#e6edf3';
}

/** Joins the neighbouring cells of a line that have the same style. */
function splitIntoWords(line, columns) {
	const words = [];
	for (let column = 0; column < columns; column++) {
		const cell = line.getCell(column);
		const text = cell.getChars();
		if (text.trim() === '') continue;
		const style = `fill="${chooseColour(cell)}"${cell.isBold() ? ' font-weight="bold"' : ''}`;
		const end = column + cell.getWidth();
		const last = words.at(-1);
		if (last?.style === style && last.end === column) {
			last.text += text;
			last.end = end;
		} else {
			words.push({style, text, start: column, end});
		}
	}
	return words;
}

/** Each word is placed on the grid, so the picture lines up in any monospace font. */
function drawWord({text, style, start, end}, row) {
	const x = (margin + start * cellSize.width).toFixed(1);
	const y = (margin + (row + 0.8) * cellSize.height).toFixed(1);
	const length = ((end - start) * cellSize.width).toFixed(1);
	return `<text x="${x}" y="${y}" textLength="${length}" ${style}>${escapeXml(text)}</text>`;
}

async function drawFrame(capture, columns, rows) {
	const terminal = new xterm.Terminal({cols: columns, rows, allowProposedApi: true});
	await new Promise(done => terminal.write(capture.replaceAll('\n', '\r\n'), done));
	const lines = Array.from({length: rows}, (_, row) => {
		const words = splitIntoWords(terminal.buffer.active.getLine(row), columns);
		return words.map(word => drawWord(word, row)).join('');
	});
	return lines.join('\n');
}

/** Shows each frame in turn. A viewer that cannot animate shows the last frame. */
function animate(frames) {
	const duration = `${frames.length * secondsPerFrame}s`;
	const groups = frames.map((frame, index) => {
		const opacities = frames.map((_, other) => (other === index ? 1 : 0));
		const animation = `<animate attributeName="opacity" calcMode="discrete" dur="${duration}" repeatCount="indefinite" values="${opacities.join(';')}"/>`;
		return `<g opacity="${opacities.at(-1)}">${animation}\n${frame}</g>`;
	});
	return groups.join('\n');
}

/** One capture of a terminal makes a still picture, and several make an animation. */
export async function drawSvg(captures, columns, rows) {
	const frames = await Promise.all(captures.map(capture => drawFrame(capture, columns, rows)));
	const body = frames.length === 1 ? frames[0] : animate(frames);
	const width = Math.round(columns * cellSize.width + 2 * margin);
	const height = rows * cellSize.height + 2 * margin;
	const size = `width="${width}" height="${height}"`;
	return `<svg xmlns="http://www.w3.org/2000/svg" ${size} ${font}>\n<rect ${size} rx="8" fill="#0d1117"/>\n${body}\n</svg>\n`;
}
