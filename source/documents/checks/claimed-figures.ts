// The numbers and hashes in a claim, which the run that it stands on must show.

/** A number that stands alone or before its unit, and not one inside a name such as `utf8`. */
const claimedNumber = /(?<![\w.#-])\d+(?:[.,_'’]\d+|(?<!\d{4}) \d{3}(?!\d))*(?!\d|[a-z]*[\d_]|-[a-z])/gi;
const shownNumber = /(?<![a-uw-z\d])\d+(?:[.,_]\d+)*/gi;
const hash = /(?<![\w-])(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,64}(?![\w-])/gi;
const inGroupsOfThree = /^\d{1,3}(?:[.,_'’ ]\d{3})+$/;

/** Places and times, which say where or when and count nothing. */
const notFigures = [
	/^\W*\d+[.)]\s/,
	/(?<![\w./-])[\w./-]*[a-z]\.[a-z]\w*(?:(?::|#L)\d+(?:[-–:,]L?\d+)*)?/gi,
	/(?<![\w./-])[a-z][\w./-]*:\d+(?:[-–:]\d+)*/gi,
	/\b(?:turns?|lines?|steps?) #?\d+(?:\s?[-–,]\s?\d+)*/gi,
	/\b\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.]*Z?)?|\b\d\d?:\d\d(?::\d\d)?\b/g,
];

/** Each way to read a number: "1,204" is 1204, and "1,5" is 1.5. */
function listReadings(number: string): string[] {
	const readings = [number.replace(',', '.').replace(/\.0+$/, ''), number];
	return inGroupsOfThree.test(number) ? [...readings, number.replace(/\D/g, '')] : readings;
}

export type Shown = {numbers: Set<string>; hashes: string[]};

export function listShownFigures(text: string): Shown {
	const numbers = new Set<string>();
	for (const number of new Set(text.match(shownNumber))) {
		const parts = number.includes(',') && !inGroupsOfThree.test(number) ? number.split(',') : [];
		for (const reading of [...listReadings(number), ...parts]) numbers.add(reading);
	}
	return {numbers, hashes: [...new Set(text.toLowerCase().match(/[0-9a-f]{7,64}/g))]};
}

/** The first number or hash in a claim's words that none of the runs shows, such as "the number 12". */
export function findUnshownFigure(words: string, runs: Shown[]): string | undefined {
	const text = notFigures.reduce((rest, pattern) => rest.replace(pattern, ' ; '), words);
	const showsHash = (claimed: string) =>
		runs.some(({hashes}) => hashes.some(shown => shown.startsWith(claimed) || claimed.startsWith(shown)));
	const unshownHash = text.match(hash)?.find(claimed => !showsHash(claimed.toLowerCase()));
	if (unshownHash) return `the hash ${unshownHash}`;

	const shows = (number: string) => listReadings(number).some(each => runs.some(({numbers}) => numbers.has(each)));
	const isShown = (number: string) =>
		shows(number) || number.split(' ').every(shows) || (number.length > 6 && showsHash(number));
	const unshown = text
		.replace(hash, ' ; ')
		.match(claimedNumber)
		?.find(number => !isShown(number));
	return unshown && `the number ${unshown}`;
}
