// Whether a Verified claim stands: its run must have the outcome that it says, and show its numbers and hashes.
import {withoutColours} from '../../text/printable.js';
import {minute} from '../../text/time.js';
import {clip, collapseSpaces} from '../format.js';
import {type Citation, type Claim, nameRun, takeCitations} from '../parse/claims.js';
import {withoutAnyRemark} from '../parse/markers.js';
import {type Evidence, runKey} from './evidence.js';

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
type ClaimedOutcome = 'passed' | 'failed' | 'mended' | undefined;

/** What a claim that cites no outcome says of its command. Only English is read, and other words say nothing. */
function claimedOutcome(text: string): ClaimedOutcome {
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

type Shown = {numbers: Set<string>; hashes: string[]};

function listShownFigures(text: string): Shown {
	const numbers = new Set<string>();
	for (const number of new Set(text.match(shownNumber))) {
		const parts = number.includes(',') && !inGroupsOfThree.test(number) ? number.split(',') : [];
		for (const reading of [...listReadings(number), ...parts]) numbers.add(reading);
	}
	return {numbers, hashes: [...new Set(text.toLowerCase().match(/[0-9a-f]{7,64}/g))]};
}

/** The first number or hash in a claim's words that none of the runs shows, such as "the number 12". */
function findUnshownFigure(words: string, runs: Shown[]): string | undefined {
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

/** `name` is the command as the claim spells it. A run that is cited by number has none. */
type Backing = {evidence: Evidence; name?: string};

/** Either why a Verified claim does not stand, with the run that speaks against it, or the runs that it stands on. */
export type Ruling =
	| {reason: string; against?: Evidence; needsNoRun?: boolean; backing?: undefined}
	| {reason?: undefined; against?: undefined; needsNoRun?: undefined; backing: Backing[]};

/** Programs that are a whole command with no arguments. */
const bareRunner = /^(pytest|make|tsc|jest|vitest|mocha|eslint|mypy|ruff|rspec|tox|ctest|phpunit|\.\/\S+)$/;
/** Any `NAME=value` settings, a program, and an argument that does not make it an assignment or a call. */
const programWithArguments = /^([A-Z_]+=\S* )*[a-z./][\w./-]* [^=(]/;

const looksLikeCommand = (span: string) => bareRunner.test(span) || programWithArguments.test(span);

type Seen = {text: string; figures: Shown} | undefined;

/** Many claims may stand on one run, and its output is read once. */
const seenOfRun = new WeakMap<Evidence, Seen>();

/** All that a run shows: its command, its exit code and its output. Nothing if the output is missing. */
function see(run: Evidence): Seen {
	if (seenOfRun.has(run)) return seenOfRun.get(run);
	const output = run.output();
	// A run that passed had 0 failures, whether or not it prints that.
	const exitCode = run.outcome === 'passed' ? 0 : (run.exitCode ?? '');
	const text = collapseSpaces(
		`${run.recorded?.check.command ?? run.command} ; ${exitCode} ; ${withoutColours(output ?? '')}`,
	);
	seenOfRun.set(run, output === undefined ? undefined : {text, figures: listShownFigures(text)});
	return seenOfRun.get(run);
}

function agreesWithWords({outcome, exitCode, shape}: Evidence, claimed: ClaimedOutcome): boolean {
	const onlyReads = shape.kind === 'read';
	if (outcome === 'passed') return claimed !== 'failed' || shape.kind !== 'check';
	// A search that finds nothing exits with 1, and that is an answer.
	if (onlyReads && (exitCode ?? 1) === 1) return claimed !== 'passed';
	return claimed === 'failed' || claimed === 'mended';
}

/** Why a run does not back a claim, if it does not. */
function findObjection(run: Evidence, name: string, agrees: boolean): string | undefined {
	const {at, outcome, exitCode} = run;
	if (outcome === 'unfinished') return `${name} has no outcome: it was refused, interrupted or left in the background`;
	if (!at || at > Date.now() + 10 * minute) return `${name} has no believable time`;
	if (!see(run)) return `the output of ${name} is missing`;
	if (outcome === 'hidden') return `${name} has its exit status hidden, and its output does not settle it`;
	if (outcome === 'empty') return `${name} ran no tests`;
	if (agrees) return undefined;
	if (outcome === 'passed') return `${name} passed`;
	return exitCode ? `${name} failed with exit code ${exitCode}` : `${name} failed, by its output`;
}

type FindEvidence = (name: string) => Evidence | undefined;

function ruleOnCitations(citations: Citation[], claimed: ClaimedOutcome, findEvidence: FindEvidence): Ruling {
	const backing: Backing[] = [];
	for (const {number, outcome} of citations) {
		const evidence = findEvidence(nameRun(number));
		if (!evidence) return {reason: `Forkline knows no run ${number}`};
		const agrees = outcome ? outcome === evidence.outcome : agreesWithWords(evidence, claimed);
		const reason = findObjection(evidence, `run ${number}`, agrees);
		if (reason) return {reason, against: evidence};
		backing.push({evidence});
	}
	return {backing};
}

function ruleOnCommands(spans: string[], claimed: ClaimedOutcome, findEvidence: FindEvidence): Ruling {
	const backing: Backing[] = [];
	for (const name of spans) {
		const evidence = findEvidence(name);
		if (!evidence) continue;
		const reason = findObjection(
			evidence,
			`the last run of \`${clip(name, 200)}\``,
			agreesWithWords(evidence, claimed),
		);
		if (reason) return {reason, against: evidence};
		backing.push({evidence, name});
	}
	return {backing};
}

const isSameRun = (run: Evidence, other?: Evidence) =>
	other !== undefined && runKey(run) === runKey(other) && run.number === other.number;

const knownRunner = /^(?:npm|npx|pnpm|yarn|bun|make|cargo|go|pytest|python3?|node|mvn|gradle|dotnet|git)\b/;

/**
 * A Verified claim needs a run with its time and output. It cites the run by number, with an outcome that must be the
 * run's, or it names the command in backticks. `findEvidence` is asked for a command, or for a number by `nameRun`.
 */
export function verifyClaim(claim: Claim, findEvidence: FindEvidence): Ruling {
	const {citations, rest} = takeCitations(withoutAnyRemark(claim.text));
	const spans = [...new Set(claim.spans.map(collapseSpaces))].filter(
		span => takeCitations(span).citations.length === 0,
	);
	const claimed = claimedOutcome(rest);
	const isCited = citations.length > 0;
	const ruling = isCited
		? ruleOnCitations(citations, claimed, findEvidence)
		: ruleOnCommands(spans, claimed, findEvidence);
	if (!ruling.backing) return ruling;

	const {backing} = ruling;
	const seen = backing.flatMap(({evidence}) => see(evidence) ?? []);
	const named = new Set(backing.map(({name}) => name));
	// What looks like a command may only quote the output.
	const unseen = spans.filter(span => !named.has(span) && !seen.some(({text}) => text.includes(span)));
	const against = backing[0]?.evidence;
	if (isCited) {
		const isCitedRun = (span: string) => backing.some(({evidence}) => isSameRun(evidence, findEvidence(span)));
		const other = unseen.find(span => knownRunner.test(span) && looksLikeCommand(span) && !isCitedRun(span));
		if (other) return {reason: `\`${clip(other, 200)}\` is not the command of the run that it cites`, against};
		for (const {evidence} of [...backing])
			for (const name of unseen) if (findEvidence(name) === evidence) backing.push({evidence, name});
	} else {
		const neverRun = unseen.find(looksLikeCommand);
		if (neverRun) return {reason: `no run of \`${clip(neverRun, 200)}\` was found`};
		if (backing.length === 0) return {reason: 'it names no command that was run', needsNoRun: claimed !== 'passed'};
	}

	const words = backing.reduce((text, {name}) => (name ? text.replaceAll(name, ' ') : text), collapseSpaces(rest));
	const figure = findUnshownFigure(
		words,
		seen.map(({figures}) => figures),
	);
	return figure ? {reason: `${figure} is not in the output`, against} : ruling;
}
