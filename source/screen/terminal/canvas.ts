import {Writable} from 'node:stream';
import {stripVTControlCharacters} from 'node:util';
import {toAscii} from '../../text/ascii.js';
import {textWidth} from '../../text/width.js';

const csi = '\u001b[';
/** The alternate screen, no wrapping at the right edge, marked pastes, no cursor. The title is saved. */
const setUp = `${csi}22;2t${csi}?1049h${csi}?7l${csi}?2004h${csi}?25l`;
const takeMouse = `${csi}?1000h${csi}?1006h`;
const tearDown = `${csi}?1006l${csi}?1000l${csi}0m${csi}?2004l${csi}?7h${csi}?25h${csi}?1049l${csi}23;2t`;
const inverse = `${csi}7m`;

export const terminalSize = () => ({columns: process.stdout.columns || 80, rows: process.stdout.rows || 24});

/** Where the text field's caret is drawn. The real cursor goes there, since an input method opens at it. */
function caretAt(lines: string[]): string {
	const row = lines.findLastIndex(line => line.includes(inverse));
	const before = lines[row]?.split(inverse)[0];
	return before === undefined ? '' : `${csi}${row + 1};${textWidth(stripVTControlCharacters(before)) + 1}H${csi}?25h`;
}

export type CanvasOptions = {isTyping: () => boolean; mouse: boolean; ascii: boolean};

/**
 * Paints Ink's frames by row, and only the rows that changed. Ink's own painter moves the cursor by counting lines,
 * which clears the scrollback at full height, leaves scraps after a resize, and draws nothing when CI is set.
 */
export function openCanvas({isTyping, mouse, ascii}: CanvasOptions) {
	let frame: string[] = [];
	let shown: string[] = [];
	let active = false;
	let title = '';
	let beforePaint: (() => void) | undefined;

	function paint(): void {
		if (!active) return;
		const rows = Array.from({length: terminalSize().rows}, (_, row) => frame[row] ?? '');
		const changes = rows
			.map((line, row) => (line === shown[row] ? '' : `${csi}${row + 1};1H${csi}0m${csi}2K${line}`))
			.join('');
		shown = rows;
		beforePaint?.();
		beforePaint = undefined;
		if (changes) process.stdout.write(`${csi}?2026h${csi}?25l${changes}${isTyping() ? caretAt(rows) : ''}${csi}?2026l`);
	}

	function paintTitle(): void {
		if (active && title) process.stdout.write(`\u001b]2;${ascii ? toAscii(title) : title}\u001b\\`);
	}

	const stream = new Writable({
		decodeStrings: false,
		write(chunk: string, _encoding, done) {
			frame = (ascii ? toAscii(chunk) : chunk).split('\n');
			paint();
			done();
		},
	});

	return {
		/** To be given to Ink as its standard output. */
		stream: Object.defineProperty(stream, 'columns', {get: () => terminalSize().columns}) as NodeJS.WriteStream,
		beforeNextPaint(step: () => void) {
			beforePaint = step;
		},
		/** The text must be Forkline's own, or printable. */
		setTitle(text: string) {
			if (text === title) return;
			title = text;
			paintTitle();
		},
		repaint() {
			shown = [];
			paint();
		},
		enter() {
			active = true;
			shown = [];
			process.stdout.write(mouse ? setUp + takeMouse : setUp);
			paintTitle();
			paint();
		},
		leave() {
			if (active) process.stdout.write(tearDown);
			active = false;
		},
	};
}
