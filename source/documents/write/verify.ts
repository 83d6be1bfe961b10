import {minute} from '../../text/time.js';
import {claimedOutcome} from '../parse/claimed-outcome.js';
import type {Claim} from '../parse/claims.js';
import type {Evidence} from './evidence.js';
import {collapseSpaces} from './spelling.js';

export type Backing = {evidence: Evidence; output: string};

/** Either why a Verified claim does not stand, or the runs that it stands on. */
export type Ruling = {reason: string; backing?: undefined} | {reason?: undefined; backing: Backing[]};

/** Programs that are a whole command with no arguments. */
const bareRunner = /^(pytest|make|tsc|jest|vitest|mocha|eslint|mypy|ruff|rspec|tox|ctest|phpunit|\.\/\S+)$/;
/** Any `NAME=value` settings, a program, and an argument that does not make it an assignment or a call. */
const programWithArguments = /^([A-Z_]+=\S* )*[a-z./][\w./-]* [^=(]/;
/** Behind a pipe or a semicolon, the exit code is that of the last program. */
const hidesExitCode = /[|;]/;
const failureInOutput = /\b[1-9]\d* (failed|failing)\b|^FAIL/m;
/** The number in "12 passed" or "12 tests". */
const testCount = /(?<![\w.:,])(\d+) (?:tests? |specs? )?(?:pass|tests?\b)/g;

const looksLikeCommand = (span: string) => bareRunner.test(span) || programWithArguments.test(span);

/** Why a run does not back a claim, if it does not. */
function findObjection(claim: Claim, evidence: Evidence, output: string | undefined): string | undefined {
	const {command, at, outcome, exitCode} = evidence;
	const name = `\`${command}\``;
	if (outcome === 'unfinished')
		return `the last run of ${name} has no outcome: it was refused, interrupted or left in the background`;
	if (!at || at > Date.now() + 10 * minute) return `the run of ${name} has no believable time`;
	if (output === undefined) return `the output of ${name} is missing`;
	const claimed = claimedOutcome(claim.text);
	if (hidesExitCode.test(command) && failureInOutput.test(output))
		return claimed === 'failed' ? undefined : `the last run of ${name} failed, by its output`;
	if (outcome === claimed) return undefined;
	return `the last run of ${name} ${outcome}${exitCode ? ` with exit code ${exitCode}` : ''}`;
}

/** A count of tests that a claim gives and the output does not. */
function findUnsupportedCount(claim: Claim, output: string): string | undefined {
	const counts = [...claim.text.matchAll(testCount)].map(match => match[1]);
	const isInOutput = (digits: string | undefined) => new RegExp(String.raw`(?<!\d)${digits}(?!\d)`).test(output);
	return counts.find(digits => !isInOutput(digits));
}

/** Verified needs the exact command, its time and its output, and must agree with the outcome of its last run. */
export function verifyClaim(claim: Claim, findEvidence: (command: string) => Evidence | undefined): Ruling {
	const backing: Backing[] = [];
	const withoutRun: string[] = [];
	for (const span of new Set(claim.spans.map(collapseSpaces))) {
		const evidence = findEvidence(span);
		if (!evidence) {
			withoutRun.push(span);
			continue;
		}
		const output = evidence.output();
		const reason = findObjection(claim, evidence, output);
		if (reason) return {reason};
		backing.push({evidence, output: output ?? ''});
	}
	const allOutput = collapseSpaces(backing.map(({output}) => output).join('\n'));
	// What looks like a command may only quote the output.
	const neverRun = withoutRun.find(span => looksLikeCommand(span) && !allOutput.includes(span));
	if (neverRun) return {reason: `no run of \`${neverRun}\` was found`};
	if (backing.length === 0) return {reason: 'it names no command that was run'};
	const unsupported = findUnsupportedCount(claim, allOutput);
	return unsupported ? {reason: `the number ${unsupported} is not in the output`} : {backing};
}
