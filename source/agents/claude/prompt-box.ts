import {stripVTControlCharacters} from 'node:util';

/** The screen without its faint text. Claude Code draws hints and suggestions so, with the cursor on their first letter. */
function withoutHints(screen: string): string {
	let [faint, inverse] = [false, false];
	let text = '';
	let cursor = '';
	for (const [index, piece] of screen.split(/\u001b\[([\d;:]*)m/).entries()) {
		if (index % 2 === 1) {
			for (const code of piece.replace(/\b[345]8;(5;\d+|2;\d+;\d+;\d+)/g, 'colour').split(';')) {
				faint = code === '2' || (faint && !['', '0', '22'].includes(code));
				inverse = code === '7' || (inverse && !['', '0', '27'].includes(code));
			}
		} else if (piece !== '') {
			const shown = faint ? piece.replace(/[^\n─❯]/g, '') : cursor + piece;
			cursor = inverse && [...piece].length === 1 ? shown : '';
			text += cursor ? '' : shown;
		}
	}
	return stripVTControlCharacters(text + cursor);
}

/** What is typed at Claude's prompt; nothing if the screen does not end in the ordinary prompt, as under a dialog. */
export function typedAtPrompt(screen: string): string | undefined {
	const lines = withoutHints(screen).split(/\r?\n/);
	const bottom = lines.findLastIndex(line => /^─{10}/.test(line));
	const top = lines.findLastIndex((line, index) => index < bottom && /^─{2}/.test(line));
	const box = lines.slice(top + 1, bottom).join('\n');
	return top >= 0 && /^[❯>](\s|$)/.test(box) ? box.slice(1).trim() : undefined;
}
