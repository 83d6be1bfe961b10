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

/** The screen without its faint text. Claude Code draws hints and suggestions so, with the cursor on their first letter. */
function withoutHints(screen: string): string {
	let style: Style = {faint: false, inverse: false};
	let text = '';
	// The letter under the cursor is held back until it is known whether faint text follows.
	let underCursor = '';
	for (const [index, piece] of screen.split(/\u001b\[([\d;:]*)m/).entries()) {
		const isSequence = index % 2 === 1;
		if (isSequence) style = applyCodes(style, piece);
		if (isSequence || piece === '') continue;
		const shown = style.faint ? piece.replace(/[^\n─❯]/g, '') : underCursor + piece;
		const isCursor = style.inverse && [...piece].length === 1;
		underCursor = isCursor ? shown : '';
		if (!isCursor) text += shown;
	}
	return stripVTControlCharacters(text + underCursor);
}

/** The prompt is the text between the last two rules of the screen. */
export function typedAtPrompt(screen: string): string | undefined {
	const lines = withoutHints(screen).split(/\r?\n/);
	const bottom = lines.findLastIndex(line => /^─{10}/.test(line));
	const top = lines.findLastIndex((line, index) => index < bottom && /^─{2}/.test(line));
	const box = lines.slice(top + 1, bottom).join('\n');
	return top >= 0 && /^[❯>](\s|$)/.test(box) ? box.slice(1).trim() : undefined;
}

const modeLabels = {
	'plan mode on': 'plan',
	'accept edits on': 'acceptEdits',
	'auto mode on': 'auto',
	'bypass permissions on': 'bypassPermissions',
	"don't ask on": 'dontAsk',
	'manual mode on': 'default',
	// Older versions name no mode where it is the default one.
	'? for shortcuts': 'default',
};

/** The mode stands under the prompt. A dialog or a menu hides it. */
export function permissionModeShown(screen: string): string | undefined {
	if (typedAtPrompt(screen) === undefined) return undefined;
	const lines = screen.split(/\r?\n/);
	const footer = lines.slice(lines.findLastIndex(line => /^─{10}/.test(line)) + 1);
	const starts = footer.map(line => line.replace(/^[\s⏵⏸]+/, ''));
	return Object.entries(modeLabels).find(([label]) => starts.some(start => start.startsWith(label)))?.[1];
}
