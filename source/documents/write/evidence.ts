import {readFileSync} from 'node:fs';
import {dirname, resolve} from 'node:path';
import * as z from 'zod/mini';
import {type Outcome, readEvents} from '../../agents/claude/transcript.js';
import {ForklineError} from '../../errors.js';
import {readRange, tryStat} from '../../system/files.js';
import {readUsersJson} from '../../system/json-file.js';
import {decodeText} from '../../text/decode.js';
import {readSidecar} from '../sidecar.js';
import {type CommandRun, plainCommand} from './transcript-summary.js';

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

const largestOutput = 2 * 1024 * 1024;
const gap = '\n[… cut by Forkline …]\n';

/** Both ends of a long file, cut between lines, with room to spare so that redaction sees what surrounds the kept part. */
function readEnds(path: string): string | undefined {
	const stat = tryStat(path);
	if (!stat?.isFile()) return undefined;
	if (stat.size <= 2 * largestOutput) return decodeText(readFileSync(path));
	const head = readRange(path, 0, largestOutput).toString();
	const tail = readRange(path, stat.size - largestOutput, stat.size).toString();
	return head.slice(0, head.lastIndexOf('\n') + 1) + gap + tail.slice(tail.indexOf('\n') + 1 || tail.length);
}

/** At most 2 MiB: the start, and the end, where a test run has its summary. */
export function withinLimit(output: string): string {
	const bytes = Buffer.from(output);
	const half = largestOutput / 2 - 64;
	return bytes.length <= largestOutput ? output : `${bytes.subarray(0, half)}${gap}${bytes.subarray(-half)}`;
}

export function evidenceOfRun({result, ...run}: CommandRun): Evidence {
	function output(): string | undefined {
		for (const event of result ? readEvents(result.path, result.offset, Number.POSITIVE_INFINITY) : []) {
			if (event.kind !== 'result' || event.id !== result?.id) continue;
			// Claude Code moves a long output to a file beside the transcript.
			const beside =
				event.outputFile && resolve(event.outputFile).includes('/tool-results/')
					? readEnds(event.outputFile)
					: undefined;
			return beside ?? event.text;
		}
		return undefined;
	}
	return {...run, output};
}

/** The runs that a document's sidecar records, with their outputs. */
export function recordedEvidence(document: string): Evidence[] {
	return (readSidecar(document).sidecar?.checks ?? []).map(check => ({
		...check,
		at: Date.parse(check.at),
		exitCode: check.exitCode ?? undefined,
		output: () => readEnds(resolve(dirname(document), check.evidence)),
	}));
}

const givenSchema = z.object({
	command: z.string(),
	at: z.string().check(z.refine(time => /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d/.test(time) && !Number.isNaN(Date.parse(time)))),
	exitCode: z.int(),
	output: z.optional(z.string()),
	outputFile: z.optional(z.string()),
	head: z.optional(z.nullable(z.string().check(z.regex(/^[0-9a-fA-F]{7,64}$/)))),
});

/** Reads `--evidence`: one JSON object or a list of them. */
export function readGivenEvidence(path: string): Evidence[] {
	const refuse = (cause: string) =>
		new ForklineError(
			'bad-evidence',
			`${path} ${cause}`,
			'give JSON like [{"command", "at": ISO time, "exitCode", "output" or "outputFile", "head"}]',
		);
	const stat = tryStat(path);
	if (!stat?.isFile() || stat.size > 16 * largestOutput) throw refuse('is not a file of at most 32 MiB');
	const parsed = z.array(givenSchema).safeParse([readUsersJson(path, refuse)].flat());
	if (!parsed.success) throw refuse(`has a missing or bad value at ${parsed.error.issues[0]?.path.join('.')}`);
	return parsed.data.map(({command, at, exitCode, output, outputFile, head}) => ({
		command: plainCommand(command),
		at: Date.parse(at),
		outcome: exitCode === 0 ? 'passed' : 'failed',
		exitCode,
		head: head?.toLowerCase() ?? null,
		output: () => output ?? (outputFile === undefined ? undefined : readEnds(resolve(dirname(path), outputFile))),
	}));
}
