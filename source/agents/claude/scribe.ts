import {execa} from 'execa';
import * as z from 'zod/mini';
import {ForklineError} from '../../errors.js';
import {logChild} from '../../system/debug-log.js';
import {launchEnvironment} from '../../system/environment.js';
import {parseJson} from '../../system/files.js';
import type {ScribeRequest} from '../agent.js';
import {claudePath} from './executable.js';
import {takeFlags} from './flags.js';
import {loadSettingsFlag} from './settings.js';

const eventSchema = z.union([
	z.object({
		type: z.literal('result'),
		is_error: z.boolean(),
		result: z.optional(z.string()),
		errors: z.optional(z.array(z.string())),
	}),
	z.object({type: z.literal('stream_event'), event: z.object({delta: z.object({text: z.string()})})}),
]);

const timeLimit = 20 * 60_000;

/**
 * The scribe is given tools that read and no others, no MCP servers and no hooks. So no allow rule has anything to
 * allow, and a user's own hook, such as one that commits on `Stop`, does not run for it.
 */
function scribeArguments({conversation, cwd, args}: ScribeRequest): string[] {
	const {values} = takeFlags(args, ['--model', '--effort', '--fallback-model', '--setting-sources', '--settings']);
	const settings = {...loadSettingsFlag(values.get('--settings'), cwd), disableAllHooks: true};
	values.set('--settings', JSON.stringify(settings));
	return [
		...['--print', '--resume', conversation, '--fork-session', '--no-session-persistence'],
		...['--tools', 'Read,Grep,Glob', '--strict-mcp-config', '--permission-mode', 'dontAsk'],
		...['--output-format', 'stream-json', '--verbose', '--include-partial-messages'],
		...[...values].flat(),
	];
}

export async function ask(request: ScribeRequest): Promise<string> {
	const logEnd = logChild(claudePath(), 'scribe');
	const scribe = execa(claudePath(), scribeArguments(request), {
		cwd: request.cwd,
		env: launchEnvironment(),
		extendEnv: false,
		input: request.prompt,
		reject: false,
		timeout: timeLimit,
		buffer: {stdout: false},
	});
	let characters = 0;
	let answer: Extract<z.infer<typeof eventSchema>, {type: 'result'}> | undefined;
	for await (const line of scribe) {
		const event = parseJson(line, eventSchema);
		if (event?.type === 'result') answer = event;
		if (event?.type !== 'stream_event') continue;
		characters += event.event.delta.text.length;
		request.onProgress(characters);
	}
	const {stderr, timedOut, failed, exitCode} = await scribe;
	logEnd(failed ? `it ended with code ${exitCode}` : undefined);
	if (answer?.result?.trim() && !answer.is_error) return answer.result;
	const cause = timedOut ? 'it took over 20 minutes' : answer?.result || answer?.errors?.join('; ') || stderr;
	throw new ForklineError(
		'scribe-failed',
		`the scribe failed: ${cause.trim().slice(0, 400) || 'it gave no answer'}`,
		'try again',
	);
}
