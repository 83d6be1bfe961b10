/** C0 and C1 controls, line separators, and the overrides that reorder text around them. */
const controls = /[\u0000-\u001f\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

/** One line that a terminal shows and never obeys. */
export function printable(text: string): string {
	return text.replace(/\r\n|[\r\n]/g, '↵').replace(controls, character => (character === '\t' ? ' ' : '�'));
}

/** The same for text of many lines. */
export function printableLines(text: string): string[] {
	return text.split(/\r?\n/).map(line => printable(line.replaceAll('\t', '    ')));
}

/** JSON.stringify leaves C1 controls and overrides as they are. */
export function printableJson(value: unknown): string {
	return JSON.stringify(value).replace(
		controls,
		character => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
	);
}

export const hasLineBreak = (text: string) => /[\n\r\v\f\u0085\u2028\u2029]/.test(text);

export const hasControl = (text: string) => text.replaceAll('\t', '').search(controls) >= 0;

export const characterCount = (text: string) => [...text].length;

/** For text copied from a terminal. A colour code in the middle of a secret would also hide it from the scanner. */
export const withoutColours = (text: string) => text.replace(/\u001b\[[\d;:]*[mK]/g, '');

/** A line of another program's screen. Its colours stay, unless NO_COLOR is set, and every other sequence goes. */
export function printableInColour(line: string): string {
	const pieces = line
		.replace(/\u001b\][^\u0007\u001b]*(\u0007|\u001b\\)/g, '')
		.split(/(\u001b\[[\d;]*m)|\u001b\[[\d;:]*m/);
	const text = pieces
		.map((piece = '', index) => (index % 2 === 0 ? printable(piece) : process.env.NO_COLOR ? '' : piece))
		.join('');
	return text.includes('\u001b') ? `${text}\u001b[0m` : text;
}
