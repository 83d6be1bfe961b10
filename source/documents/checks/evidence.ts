// The runs that claims stand on: from a transcript, from an earlier document, or from `--evidence`.

import {dirname, resolve} from 'node:path';
import * as z from 'zod/mini';
import {ForklineError} from '../../errors.js';
import {cutMark, readEnds} from '../../system/file-ends.js';
import {tryStat} from '../../system/files.js';
import {readUsersJson} from '../../system/json-file.js';
import type {CommandRun} from '../conversation/transcript-summary.js';
import {nameRun} from '../parse/claims.js';
import {type Check, readSidecar, type Sidecar} from '../sidecar.js';
import {describeRun, type Run} from './run.js';

/** One run of a command: from a transcript, given by the user, or recorded with an earlier document. */
export type Evidence = Run & {
	at: number;
	order?: number;
	/** Null where it was not given; absent where git is to be asked. */
	head?: string | null;
	/** The number that claims cite it by. */
	number?: number;
	recorded?: {check: Check; sidecar: Sidecar};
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

/** Two pieces of evidence with the same key are of one run. A recorded command may be redacted, so it is no part of it. */
export const runKey = ({at, outcome, shape}: Evidence) =>
	`${at} ${outcome} ${shape.programs[0]?.split(' ')[0]} ${shape.targets[0]?.paths}`;

export const byTime = (one: Pick<Evidence, 'at' | 'order'>, other: Pick<Evidence, 'at' | 'order'>) =>
	one.at - other.at || (one.order ?? 0) - (other.order ?? 0);

export function checkAsEvidence(check: Check, sidecar: Sidecar, document: string): Evidence {
	const {command, outcome, shape, head} = check;
	const exitCode = check.exitCode ?? undefined;
	const output = () => readEnds(resolve(dirname(document), check.evidence));
	// A check with no shape is from a release that took the shell's exit status as it came.
	const run = shape ? {command, outcome, exitCode, shape} : describeRun({command, outcome, exitCode, output: output()});
	return {...run, at: Date.parse(check.at), head, number: check.run, recorded: {check, sidecar}, output};
}

/** The runs that a document's claims stand on. Each comes once for every name that claims know it by, as `command`. */
export function readRecordedEvidence(document: string): Evidence[] {
	const {sidecar} = readSidecar(document);
	if (!sidecar) return [];
	return sidecar.checks.flatMap(check => {
		const evidence = checkAsEvidence(check, sidecar, document);
		const names = [check.command, ...(check.names ?? []), ...(check.run ? [nameRun(check.run)] : [])];
		return names.map(command => ({...evidence, command}));
	});
}

const largestFile = 32 * 1024 * 1024;

const dateAndTime = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d/;
const commitHash = /^[0-9a-fA-F]{7,64}$/;

const givenSchema = z.object({
	command: z.string(),
	at: z.string().check(z.refine(time => dateAndTime.test(time) && !Number.isNaN(Date.parse(time)))),
	exitCode: z.int(),
	output: z.optional(z.string()),
	outputFile: z.optional(z.string()),
	head: z.optional(z.nullable(z.string().check(z.regex(commitHash)))),
});

function readGivenOutput({output, outputFile}: z.infer<typeof givenSchema>, folder: string): string | undefined {
	if (output !== undefined) return output;
	return outputFile === undefined ? undefined : readEnds(resolve(folder, outputFile));
}

/** Reads `--evidence`: one JSON object or a list of them. */
export function readGivenEvidence(path: string): Evidence[] {
	const refuse = (cause: string) =>
		new ForklineError(
			'bad-evidence',
			`${path} ${cause}`,
			'give JSON like [{"command", "at": ISO time, "exitCode", "output" or "outputFile", "head"}]',
		);
	const stat = tryStat(path);
	if (!stat?.isFile() || stat.size > largestFile) throw refuse('is not a file of at most 32 MiB');
	const json = readUsersJson(path, refuse);
	const parsed = z.array(givenSchema).safeParse(Array.isArray(json) ? json : [json]);
	if (!parsed.success) throw refuse(`has a missing or bad value at ${parsed.error.issues[0]?.path.join('.')}`);
	return parsed.data.map(given => {
		const output = () => readGivenOutput(given, dirname(path));
		const outcome = given.exitCode === 0 ? 'passed' : 'failed';
		const run = describeRun({command: given.command, outcome, exitCode: given.exitCode, output: output()});
		return {...run, at: Date.parse(given.at), head: given.head?.toLowerCase() ?? null, output};
	});
}
