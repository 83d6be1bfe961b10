import {dirname, resolve} from 'node:path';
import * as z from 'zod/mini';
import {ForklineError} from '../../errors.js';
import {tryStat} from '../../system/files.js';
import {readUsersJson} from '../../system/json-file.js';
import {readEnds} from '../../system/read-ends.js';
import {describeRun} from '../checks/run.js';
import type {Evidence} from './evidence.js';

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
