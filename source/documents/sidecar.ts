// The format of `handoff.json`, which lies beside a document, and how it is read.

import {readFileSync} from 'node:fs';
import {basename, dirname, join} from 'node:path';
import * as z from 'zod/mini';
import {forgeSchema} from '../git/pull-request.js';
import {attempt, parseJson, tryStat} from '../system/files.js';
import {decodeText} from '../text/decode.js';

/** What a check covers. */
const targetSchema = z.object({
	runner: z.string(),
	folder: z.string(),
	/** The files or tests that it was given. With none, it takes them all. */
	paths: z.array(z.string()),
	/** The options that narrow it, each with its value. */
	narrowing: z.array(z.string()),
});

/** What is kept of a command's meaning. A kept command is cut and on one line, so it cannot be parsed again. */
const shapeSchema = z.object({
	/** `check`, `read`, or `work` for all else. */
	kind: z.string(),
	/** Running it again would change nothing. */
	isRepeatable: z.boolean(),
	/** The programs that its outcome speaks for, each with its arguments. */
	programs: z.array(z.string()),
	targets: z.array(targetSchema),
});

export type Target = z.infer<typeof targetSchema>;
export type Shape = z.infer<typeof shapeSchema>;

export const unreadShape: Shape = {kind: 'work', isRepeatable: false, programs: [], targets: []};

const commitSchema = z.string().check(z.regex(/^[0-9a-f]{7,64}$/));

const dirtyFileSchema = z.looseObject({
	path: z.string(),
	status: z.string(),
	fingerprint: z.string(),
	/** What the fingerprint misses: a file's mode, or all that is in a submodule or a nested repository. */
	detail: z.optional(z.string()),
	/** Why git could not be asked about a submodule or a nested repository. */
	gitFailure: z.optional(z.string()),
});

const operationSchema = z.looseObject({
	kind: z.string(),
	branch: z.optional(z.string()),
	start: z.optional(commitSchema),
	onto: z.optional(commitSchema),
});

/** What a sidecar records of git's state. */
export const repositorySchema = z.looseObject({
	root: z.string(),
	worktree: z.string(),
	branch: z.nullable(z.string()),
	head: z.nullable(commitSchema),
	upstream: z.nullable(z.string()),
	rootCommits: z.array(commitSchema),
	recentCommits: z.array(z.string()),
	dirty: z.array(dirtyFileSchema),
	/** The rebase, merge or the like that was in progress. Null if there was none; absent if it was not recorded. */
	operation: z.optional(z.nullable(operationSchema)),
	conflicted: z.optional(z.array(z.string())),
	/** Digests by which the repository is known after its history has been rewritten. */
	identity: z.optional(z.looseObject({gitFolder: z.optional(z.string()), origin: z.optional(z.string())})),
	/** The session's folder, if it had been deleted. A null `branch` or `head` then means that none is known. */
	lostFolder: z.optional(z.string()),
	/** The branch that the folder had been switched to since the conversation, whose own `branch` and `head` these are. */
	switchedTo: z.optional(z.nullable(z.string())),
});

export type RecordedRepository = z.infer<typeof repositorySchema>;

const time = z.iso.datetime({offset: true});

const checkSchema = z.looseObject({
	command: z.string(),
	at: time,
	outcome: z.enum(['passed', 'failed']),
	exitCode: z.nullable(z.int()),
	head: z.nullable(commitSchema),
	/** Its output, relative to the document. */
	evidence: z.string().check(z.regex(/^evidence\/[0-9a-f]{16}\.txt$/)),
	/** Why it should be run again, if it should. */
	recheck: z.nullable(z.string()),
	/** The number that claims cite it by. No other run on its line has it. */
	run: z.optional(z.int()),
	/** The other spellings of its command that claims use. */
	names: z.optional(z.array(z.string())),
	shape: z.optional(shapeSchema),
});

/** `handoff.json`. assets/handoff.schema.json is made from this. */
export const sidecarSchema = z.object({
	v: z.literal(1),
	task: z.string(),
	generation: z.int(),
	writtenAt: time,
	author: z.enum(['scribe', 'draft', 'given']),
	repository: z.nullable(repositorySchema),
	/** Why git could not be asked when the document was written. `repository` is then null. */
	gitFailure: z.optional(z.string()),
	database: z.nullable(z.string()),
	/** The source's transcript, its size and the time when the writer last saw it. An absent `agent` means Claude. */
	source: z.nullable(
		z.looseObject({
			transcript: z.string(),
			agent: z.optional(z.string()),
			bytes: z.int().check(z.nonnegative()),
			asOf: time,
		}),
	),
	work: z.optional(z.object({id: z.string(), phase: z.string()})),
	forge: z.optional(forgeSchema),
	/** The runs that this document's Verified claims stand on. */
	checks: z.array(checkSchema),
	/** Those of the line's earlier documents that no claim here repeats. */
	earlierChecks: z.optional(z.array(checkSchema)),
	/** The line's failed checks that have had no green run since. */
	openChecks: z.optional(z.array(checkSchema)),
	/** How many older open checks there was no room for. */
	openChecksLeftOut: z.optional(z.int()),
	/** The line's latest green runs, which close the open checks of a document that is met later. */
	greenRuns: z.optional(z.array(z.object({at: time, targets: z.array(targetSchema)}))),
	/** The highest number that a run has been given on the line. */
	lastRun: z.optional(z.int()),
	/** The files changed on the line, the most recent last. */
	files: z.optional(z.array(z.string())),
	downgraded: z.array(z.looseObject({claim: z.string(), reason: z.string()})),
	redactions: z.int(),
	damagedLines: z.int(),
});

export type Sidecar = z.infer<typeof sidecarSchema>;
export type Check = z.infer<typeof checkSchema>;

export const sidecarPath = (document: string) => join(dirname(document), 'handoff.json');

/** The sidecar of a document, or what is wrong with it; neither if it has none. */
export type SidecarReading = {sidecar?: Sidecar; fault?: string};

const largestSidecar = 64 * 1024 * 1024;

export function readSidecar(document: string): SidecarReading {
	if (basename(document).toLowerCase() !== 'handoff.md') return {};
	const path = sidecarPath(document);
	const stat = tryStat(path);
	if (!stat) return {};
	if (!stat.isFile() || stat.size > largestSidecar) return {fault: 'handoff.json is not a file of a sensible size'};
	// Programs write and read this file, so it is strict JSON: a comment in it is damage.
	const json = attempt(() => parseJson(decodeText(readFileSync(path)), z.unknown()));
	if (json === undefined) return {fault: 'handoff.json is not valid JSON'};
	const parsed = sidecarSchema.safeParse(json);
	if (parsed.success) return {sidecar: parsed.data};
	const place = parsed.error.issues[0]?.path.join('.');
	if (place === 'v') return {fault: 'handoff.json has no format version that this Forkline reads'};
	return {fault: `handoff.json has a missing or bad value at "${place}"`};
}
