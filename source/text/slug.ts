const longest = 48;

/** A name that is safe as a file name. Letters and digits of any script stay. */
export function slug(text: string): string {
	const words = text
		.normalize('NFKC')
		.toLowerCase()
		.replace(/[^\p{L}\p{M}\p{N}]+/gu, '-')
		.replace(/^-/, '');
	const characters = [...words];
	if (characters.length <= longest) return words.replace(/-$/, '');
	const cut = characters.slice(0, longest).join('');
	// The last word may have been cut in two, so it is dropped.
	return cut.replace(/-[^-]*$/, '');
}

/** The first few words, as a name for something that was given none. */
export const shortSlug = (text: string) => slug(text).split('-').slice(0, 5).join('-');

/** `name`, or the first of `name-2`, `name-3`, … that is free. */
export function unusedName(name: string, isTaken: (name: string) => boolean): string {
	let candidate = name;
	for (let count = 2; isTaken(candidate); count++) candidate = `${name}-${count}`;
	return candidate;
}
