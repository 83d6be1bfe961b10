// Measuring text by Unicode's rules is slow to load and slow to run. Nearly all that is on the screen needs none of it.

/** ASCII, the lines and shapes, and Forkline's own glyphs: each is one grapheme, one column wide. */
const simple = /^[ -~\u00a0·‹›…•←→↳↵─-◼✓✗❯]*$/;

export function quickWidth(text, slow) {
	const bare = text.includes('\u001b') ? text.replace(/\u001b\[[\d;]*m/g, '') : text;
	return simple.test(bare) ? bare.length : slow(text);
}

let real;

/** As much of Intl.Segmenter as Ink's packages use. */
export const quickSegmenter = {
	segment(text) {
		if (simple.test(text.replaceAll('\u001b', ''))) return Array.from(text, (segment, index) => ({segment, index}));
		real ??= new Intl.Segmenter();
		return real.segment(text);
	},
};
