/** C0 and C1 controls, line separators, and the overrides that reorder text around them. */
const controls = /[\u0000-\u001f\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

/** Makes text one line that is safe to print: no character in it can control the terminal. */
export function printable(text: string): string {
	return text.replace(/\r\n|[\r\n]/g, '↵').replace(controls, character => (character === '\t' ? ' ' : '�'));
}

/** The same for text of many lines. */
export function printableLines(text: string): string[] {
	return text.split(/\r?\n/).map(line => printable(line.replaceAll('\t', '    ')));
}

/** JSON that is safe to print. JSON.stringify alone leaves C1 controls and overrides as they are. */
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

/** Sequences that set a title, make a link or write to the clipboard. */
const terminalCommand = /\u001b\][^\u0007\u001b]*(\u0007|\u001b\\)/g;

/** A plain colour code is captured. A code with colons in it is matched but not captured, so a split drops it. */
const colourCode = /(\u001b\[[\d;]*m)|\u001b\[[\d;:]*m/;

/** A line of another program's screen. Its colours stay, unless NO_COLOR is set, and every other sequence goes. */
export function printableInColour(line: string): string {
	// The pieces alternate: text, colour code, text.
	const pieces = line.replace(terminalCommand, '').split(colourCode);
	const safePieces = pieces.map((piece = '', index) => {
		if (index % 2 === 0) return printable(piece);
		return process.env.NO_COLOR ? '' : piece;
	});
	const text = safePieces.join('');
	const hasColour = text.includes('\u001b');
	return hasColour ? `${text}\u001b[0m` : text;
}

/** Characters that a terminal acts on, or draws as nothing or as a plain space. The selector that colours an emoji is none. */
const hidden = /(?![\t\n ]|(?<=\p{Extended_Pictographic})\ufe0f)[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]/gu;

export const hasHidden = (text: string) => text.search(hidden) >= 0;

function nameCharacter(character: string): string {
	const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase();
	return `‹U+${code.padStart(4, '0')}›`;
}

/** Text as one line in which every character can be seen. */
export const reveal = (text: string) =>
	text.replace(hidden, nameCharacter).replaceAll('\t', '→ ').replaceAll('\n', '↵');

export const joinLines = (lines: readonly string[]) => lines.map(line => `${line}\n`).join('');
