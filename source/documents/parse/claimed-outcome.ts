const codeOrRemark = /`[^`]*`|\[Forkline: [^\]]*\]/g;
/** "no errors", "0 tests failed". */
const deniedFailure = /\b(no|0|zero|without|not|never|n't)( \w+){0,2} (fail\w*|errors?|broken)\b/g;

/** These mean failure even beside a word for success. */
const certainFailures = [
	// "2 tests failed", unless the claim goes on to say how things are "now".
	/\b[1-9]\d* (\w+ )?(failed|failing|fails?|failures?)\b(?!.*\bnow\b)/,
	// "exits with code 1".
	/\bexit(s|ed)?( with)?( code| status)? [1-9]/,
	// "does not pass".
	/(\bnot|n't|no longer) (pass|succeed|build|compile)/,
];
const successWord = /\b(pass\w*|succe\w+|green|clean|ok|works|fixed)\b/;
const failureWord = /\b(fail\w*|errors?|broken|red|crash\w*|no match\w*|finds nothing)\b/;

/** What a claim says of its command's outcome. One that speaks of both, such as "the failing test passes", says it passed. */
export function claimedOutcome(text: string): 'passed' | 'failed' {
	const prose = text.replace(codeOrRemark, ' ').toLowerCase().replace(deniedFailure, 'passes');
	if (certainFailures.some(pattern => pattern.test(prose))) return 'failed';
	if (successWord.test(prose)) return 'passed';
	return failureWord.test(prose) ? 'failed' : 'passed';
}
