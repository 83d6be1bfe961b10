// The runs that a scribe is given by number, so that a claim can cite one in any language.
import type {Sources} from '../write/compose.js';
import {byTime, type Evidence, runAsEvidence, runKey} from '../write/evidence.js';
import {codeCommand} from '../write/markup.js';
import {outcomeWords} from '../write/spelling.js';
import {readInheritance} from './inheritance.js';

export type NumberedRun = Evidence & {number: number};

/** How many runs of each kind are listed, from the latest back. */
const most = {check: 40, work: 15, read: 10, inherited: 30};

/**
 * The line's inherited checks, then this conversation's latest runs, checks first. Numbers go on from the line's last,
 * and an inherited check keeps its own, so a citation that is copied from an earlier document means what it meant there.
 */
export function numberRuns({conversation, earlierDocuments}: Sources): NumberedRun[] {
	const {claimed, open, lastRun} = readInheritance(earlierDocuments, conversation.takenBack);
	const inherited = [...new Map([...open, ...claimed].map(run => [runKey(run), run])).values()].sort(byTime);
	const known = new Set(inherited.map(runKey));
	const own = [...conversation.commands.values()].map(runAsEvidence).sort(byTime);
	const fresh = own.filter(run => run.outcome !== 'unfinished' && !known.has(runKey(run)));
	const latest = (['check', 'work', 'read'] as const).flatMap(kind =>
		fresh.filter(({shape}) => shape.kind === kind).slice(-most[kind]),
	);
	let last = lastRun;
	return [...inherited.slice(-most.inherited), ...latest].map(run => ({...run, number: run.number ?? ++last}));
}

function describeRun(run: NumberedRun): string {
	const origin = run.recorded ? ' (from an earlier handoff)' : '';
	return `- run ${run.number}: ${codeCommand(run.command)}: ${outcomeWords(run)}${origin}`;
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
	return `Forkline saw these runs, each at its last outcome:\n\n${runs.map(describeRun).join('\n')}\n\n${instruction}`;
}
