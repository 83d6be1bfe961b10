import stringWidth from 'string-width';

let segmenter: Intl.Segmenter | undefined;
const isPrintableAscii = (text: string) => /^[ -~]*$/.test(text);

/** Splits text into what a reader sees as single characters. */
export function graphemes(text: string): string[] {
	if (isPrintableAscii(text)) return [...text];
	segmenter ??= new Intl.Segmenter();
	return Array.from(segmenter.segment(text), part => part.segment);
}

export const textWidth = (text: string) => (isPrintableAscii(text) ? text.length : stringWidth(text));

/** At most `columns` wide, ending in an ellipsis if it was cut. */
export function truncate(text: string, columns: number): string {
	if (textWidth(text) <= columns) return text;
	if (columns < 1) return '';
	let kept = '';
	let used = 0;
	for (const grapheme of graphemes(text)) {
		used += textWidth(grapheme);
		if (used >= columns) break;
		kept += grapheme;
	}
	return `${kept}…`;
}

/** Exactly `columns` wide, cut or padded. */
export function fit(text: string, columns: number): string {
	const cut = truncate(text, columns);
	return cut + ' '.repeat(Math.max(0, columns - textWidth(cut)));
}
