// What the user has typed at an agent's prompt and not sent. The built-in agents all draw their prompts alike.
import {stripVTControlCharacters} from 'node:util';

type Style = {faint: boolean; inverse: boolean};

/** The style after one SGR sequence, such as `2;38;5;7`. */
function applyCodes(style: Style, sequence: string): Style {
	// The numbers of a colour could pass for other codes.
	const codes = sequence.replace(/\b[345]8;(5;\d+|2;\d+;\d+;\d+)/g, 'colour').split(';');
	let {faint, inverse} = style;
	for (const code of codes) {
		const resets = code === '' || code === '0';
		if (code === '2') faint = true;
		if (code === '22' || resets) faint = false;
		if (code === '7') inverse = true;
		if (code === '27' || resets) inverse = false;
	}
	return {faint, inverse};
}

/** The screen without its faint text. Agents draw hints and suggestions so, with the cursor on their first letter. */
export function withoutHints(screen: string): string {
	let style: Style = {faint: false, inverse: false};
	let text = '';
	// The letter under the cursor is held back until it is known whether faint text follows.
	let underCursor = '';
	for (const [index, piece] of screen.split(/\u001b\[([\d;:]*)m/).entries()) {
		const isSequence = index % 2 === 1;
		if (isSequence) style = applyCodes(style, piece);
		if (isSequence || piece === '') continue;
		const shown = style.faint ? piece.replace(/[^\n─❯›]/g, '') : underCursor + piece;
		const isCursor = style.inverse && [...piece].length === 1;
		underCursor = isCursor ? shown : '';
		if (!isCursor) text += shown;
	}
	return stripVTControlCharacters(text + underCursor);
}

const isBorder = (line = '') => /^[─▄▀╭╰]{2}/.test(line);

/** A prompt, or one for a shell command. A dialog's choices have a number after the mark. */
const promptMark = /^[│ ]{0,2}[❯›>!*](?!\s+\d+\.\s)(?=\s|$)/;

/** Empty if nothing is typed; nothing if no prompt is in sight, as under a dialog. */
export function read(screen: string): string | undefined {
	const lines = withoutHints(screen).trimEnd().split(/\r?\n/);
	// Where Codex knows the terminal's colours, it shades its prompt and draws no border.
	const opensPrompt = (line: string, index: number) =>
		(promptMark.test(line) && isBorder(lines[index - 1])) || (line.startsWith('›') && promptMark.test(line));
	const start = lines.findLastIndex(opensPrompt);
	if (start < 0) return undefined;
	const rest = lines.slice(start);
	const end = rest.some(isBorder) ? rest.findIndex(isBorder) : rest.findLastIndex(line => line.trim() === '');
	const box = rest.slice(0, Math.max(1, end)).join('\n');
	const typed = box.replace(promptMark, '').replace(/^│|│$/gm, '').trim();
	if (/^Type your (message or @path\/to\/file|shell command)$/.test(typed)) return '';
	// Claude Code can put a draft aside, and says so above its prompt.
	return typed || (/\bstashed\s*$/.exec(lines[start - 2] ?? '')?.[0] ?? '');
}
