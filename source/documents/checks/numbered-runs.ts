// The runs that a scribe is given by number, so that a claim can cite one in any language.
import type {Sources} from '../write/compose.js';
import {type Evidence, runAsEvidence} from '../write/evidence.js';
import {codeCommand} from '../write/markup.js';
import {outcomeWords} from '../write/spelling.js';

export type NumberedRun = Evidence & {number: number};

export function numberRuns({conversation}: Sources): NumberedRun[] {
	const latest = [...conversation.commands.values()].slice(-60);
	return latest.map((run, index) => ({...runAsEvidence(run), number: index + 1}));
}

const instruction = [
	'To label a claim Verified, cite the run that shows it, by its number and with its outcome, like this:',
	'`- Verified: the suite is green (run 12: passed)` or `- Verified: two cart tests break (run 7: failed)`.',
	'Keep the label and the citation in English, whatever language you write in.',
	'Forkline makes the claim Reported if the outcome differs, if the exit status was hidden,',
	"or if a number or a hash in the claim is not in that run's command or output.",
].join(' ');

/** The list is not redacted: it goes to the model that ran the commands, and is not to be stored. */
export function describeRunsForScribe(runs: readonly NumberedRun[]): string {
	if (runs.length === 0) return 'Forkline saw no command run, so label no claim Verified.';
	const lines = runs.map(run => `- run ${run.number}: ${codeCommand(run.command)}: ${outcomeWords(run)}`);
	return `Forkline saw these runs:\n\n${lines.join('\n')}\n\n${instruction}`;
}
