import {minute} from '../../text/time.js';
import {type Claim, claimedOutcome} from '../parse/claims.js';
import type {Evidence} from './evidence.js';
import {plainCommand} from './transcript-summary.js';

export type Backing = {evidence: Evidence; output: string};

/** Either why a Verified claim does not stand, or the runs that it stands on. */
export type Ruling = {reason: string; backing?: undefined} | {reason?: undefined; backing: Backing[]};

const runners = /^(pytest|make|tsc|jest|vitest|mocha|eslint|mypy|ruff|rspec|tox|ctest|phpunit|\.\/\S+)$/;

const looksLikeCommand = (span: string) => runners.test(span) || /^([A-Z_]+=\S* )*[a-z./][\w./-]* [^=(]/.test(span);

function objection(
	claim: Claim,
	{command, at, outcome, exitCode}: Evidence,
	output: string | undefined,
): string | undefined {
	const name = `\`${command}\``;
	if (outcome === 'unfinished')
		return `the last run of ${name} has no outcome: it was refused, interrupted or left in the background`;
	if (!at || at > Date.now() + 10 * minute) return `the run of ${name} has no believable time`;
	if (output === undefined) return `the output of ${name} is missing`;
	// Behind a pipe, the exit code is that of the last program.
	const masked = /[|;]/.test(command) && /\b[1-9]\d* (failed|failing)\b|^FAIL/m.test(output);
	const actual = masked ? 'failed' : outcome;
	if (actual === claimedOutcome(claim.text)) return undefined;
	return `the last run of ${name} ${actual}${masked ? ', by its output' : exitCode ? ` with exit code ${exitCode}` : ''}`;
}

/** Verified needs the exact command, its time and its output, and must agree with the outcome of its last run. */
export function verifyClaim(claim: Claim, evidenceFor: (command: string) => Evidence | undefined): Ruling {
	const spans = [...new Set(claim.spans.map(plainCommand))];
	const backing: Backing[] = [];
	for (const evidence of spans.flatMap(span => evidenceFor(span) ?? [])) {
		const output = evidence.output();
		const reason = objection(claim, evidence, output);
		if (reason) return {reason};
		backing.push({evidence, output: output ?? ''});
	}
	const outputs = plainCommand(backing.map(({output}) => output).join('\n'));
	const unrun = spans.find(span => !evidenceFor(span) && looksLikeCommand(span) && !outputs.includes(span));
	if (unrun) return {reason: `no run of \`${unrun}\` was found`};
	if (backing.length === 0) return {reason: 'it names no command that was run'};
	const numbers = [...claim.text.matchAll(/(?<![\w.:,])(\d+) (?:tests? |specs? )?(?:pass|tests?\b)/g)].map(
		match => match[1],
	);
	const absent = numbers.find(number => !new RegExp(String.raw`(?<!\d)${number}(?!\d)`).test(outputs));
	return absent ? {reason: `the number ${absent} is not in the output`} : {backing};
}
