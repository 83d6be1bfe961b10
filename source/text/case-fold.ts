const beyondAscii = /[^\0-\x7f]/;

/** One spelling for all that differ only in letter case or Unicode form. */
export function foldText(text: string): string {
	if (!beyondAscii.test(text)) return text.toLowerCase();
	// The round through capitals makes ß, ẞ and ss alike, and ı and i.
	const lower = text.normalize('NFKD').toLowerCase().toUpperCase().toLowerCase();
	// A final sigma depends on the next letter, and İ leaves its dot behind.
	return lower.replaceAll('ς', 'σ').replaceAll('i\u0307', 'i').normalize();
}

/** The folded words of a query, longest first, since a long word is likely to be the rarest. */
export function splitWords(query: string): string[] {
	const words = new Set(foldText(query).split(/[\s\0]+/));
	words.delete('');
	return [...words].sort((one, other) => other.length - one.length);
}
