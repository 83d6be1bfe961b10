// What a claim that cites no outcome says of its command. Only English is read, and other words say nothing.

const code = /`[^`]*`/g;
/** "no errors", "0 tests failed". */
const deniedFailure = /(?:\b(?:no|0|zero|without|not|never)|n't)(?: \w+){0,2} (?:fail\w*|errors?|broken)\b/g;
const deniedSuccess =
	/(?:\bnot|n't|no longer) (?:pass|succeed|build|compile|work)\w*|\bexit(?:s|ed)?(?: with)?(?: code| status)? [1-9]/g;

const successWord = /\b(?:pass(?:es|ed|ing)?|succe\w+|green|clean|ok|works)\b/;
const failureWord = /\b(?:fail\w*|errors?|broken|breaks?|red|crash\w*)\b/;
/** "2 tests failed", "one failure", "still fails". */
const certainFailure = /\b(?:[1-9]\d*|one|two|three|some|still) (?:\w+ ){0,2}(?:fail\w*|errors?)\b/;
const past = /\b(?:now|since|fixed|earlier|before|previously|at first|initially|resolved)\b/;
const marked = /[([](passed|failed)(?:, exit \d+)?[)\]]/;

/** `mended` is a failure that the claim puts in the past, which is true of the failed run and of a later green one. */
export type ClaimedOutcome = 'passed' | 'failed' | 'mended' | undefined;

export function claimedOutcome(text: string): ClaimedOutcome {
	const words = text.replace(code, ' ').toLowerCase();
	const mark = marked.exec(words)?.[1];
	if (mark) return mark === 'passed' ? 'passed' : 'failed';
	const prose = words.replace(deniedFailure, ' ').replace(deniedSuccess, 'still fails');
	const speaksOfFailure = failureWord.test(prose);
	if (!successWord.test(prose)) {
		if (!speaksOfFailure) return undefined;
		return past.test(prose) ? 'mended' : 'failed';
	}
	// One that speaks of both, such as "the failing test passes", says that it passed, unless it counts failures.
	return certainFailure.test(prose) && !past.test(prose) ? 'failed' : 'passed';
}
