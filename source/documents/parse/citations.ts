// How a claim cites a run by its number, as in "(run 12: passed)".

export type Citation = {number: number; outcome?: 'passed' | 'failed' | 'hidden'};

/** The name by which a cited run is looked up. */
export const nameRun = (number: number) => `run #${number}`;

const number = String.raw`(?:#|no\.? ?)?\d{1,6}(?![\d%])`;
const numbers = `(?<numbers>${number}(?: ?(?:,|&|and|, and|[-–+/]) ?(?:run )?${number}){0,20})`;
const outcome = String.raw`(?<outcome>pass(?:ed|es|ing)?|ok|green|succe(?:ss|eded)|fail(?:ed|s|ing|ure)?|(?:exit status )?hidden|no outcome)\b`;
const between = String.raw`[\s:,=*_\x60"'(—–→>-]{1,8}(?:(?:both|all|outcome:?) )?`;

const spellings = [
	// "run 12: passed", "Run #12 (failed)", "runs 3 and 4 — both passed".
	String.raw`\bruns?[ :*]{0,3}${numbers}${between}${outcome}`,
	// "(passed, run 12)".
	String.raw`(?<=[([])${outcome}(?:[,:;]| in) run ${numbers}(?=[)\]])`,
	// "(#12: passed)", and the same after a word for "run" in another script.
	String.raw`(?<=[([])(?:#|[a-z]*[^\x00-\x7f]{1,12}[a-z]* ?)${numbers}: ?${outcome}`,
	// With no outcome: "(run 12)", "see run 12." and "run #12".
	String.raw`(?:(?<=[([|;,:] ?|\b(?:see|in|by|per|from) )|(?=run #))runs? ?${numbers}(?= ?(?:[)\]|;,:.]|$))`,
].map(source => new RegExp(source, 'gi'));

function readOutcome(word?: string): Citation['outcome'] {
	if (word === undefined) return undefined;
	if (/^fail/i.test(word)) return 'failed';
	return /hidden|no outcome/i.test(word) ? 'hidden' : 'passed';
}

function readNumbers(list: string): number[] {
	return [...list.matchAll(/(\d+)(?: ?[-–] ?#?(\d+))?/g)].flatMap(([, from, to = from]) => {
		const length = Math.min(Math.max(Number(to) - Number(from) + 1, 1), 200);
		return Array.from({length}, (_, index) => Number(from) + index);
	});
}

/** The citations in a claim, and its words without them. */
export function takeCitations(text: string): {citations: Citation[]; rest: string} {
	const citations: Citation[] = [];
	// This makes the wide brackets, colons and digits of East Asian text plain.
	let rest = text.normalize('NFKC');
	for (const spelling of spellings) {
		for (const {groups = {}} of rest.matchAll(spelling))
			for (const each of readNumbers(groups.numbers ?? ''))
				citations.push({number: each, outcome: readOutcome(groups.outcome)});
		rest = rest.replace(spelling, ' ');
	}
	return {citations, rest};
}
