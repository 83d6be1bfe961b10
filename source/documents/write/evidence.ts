import {dirname, resolve} from 'node:path';
import type {Outcome} from '../../agents/transcript.js';
import {cutMark, readEnds} from '../../system/read-ends.js';
import {readSidecar} from '../sidecar.js';
import type {CommandRun} from './transcript-summary.js';

/** One run of a command, from a transcript or given by the user. */
export type Evidence = {
	command: string;
	at: number;
	outcome: Outcome;
	exitCode?: number;
	/** Null where it was not given; absent where git is to be asked. */
	head?: string | null;
	output: () => string | undefined;
};

/** Half of what `readEnds` gives, so that redaction has seen what surrounds the part that is kept. */
const largestOutput = 2 * 1024 * 1024;
const roomForCutMark = 64;

/** At most 2 MiB: the start, and the end, where a test run has its summary. */
export function limitOutput(output: string): string {
	const bytes = Buffer.from(output);
	if (bytes.length <= largestOutput) return output;
	const half = largestOutput / 2 - roomForCutMark;
	return `${bytes.subarray(0, half)}${cutMark}${bytes.subarray(-half)}`;
}

export const runAsEvidence = ({readOutput, ...run}: CommandRun): Evidence => ({...run, output: () => readOutput?.()});

/** The runs that a document's sidecar records, each with the name of the file that holds its output. */
export function readRecordedEvidence(document: string): (Evidence & {file: string})[] {
	const checks = readSidecar(document).sidecar?.checks ?? [];
	return checks.map(({command, at, outcome, exitCode, head, evidence: file}) => ({
		command,
		at: Date.parse(at),
		outcome,
		exitCode: exitCode ?? undefined,
		head,
		file,
		output: () => readEnds(resolve(dirname(document), file)),
	}));
}
