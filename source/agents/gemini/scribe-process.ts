// One turn of a headless Gemini, which prints lines of JSON.
import * as z from 'zod/mini';
import {parseJson} from '../../system/files.js';
import type {Command} from '../launcher.js';
import type {ScribeRequest} from '../scribe.js';
import {spawnScribe} from '../scribe-process.js';

const eventSchema = z.union([
	z.object({type: z.literal('message'), role: z.literal('assistant'), content: z.string()}),
	z.object({type: z.literal('tool_use')}),
	z.object({type: z.literal('error'), message: z.string()}),
	z.object({type: z.literal('result'), status: z.string(), error: z.optional(z.object({message: z.string()}))}),
]);

export type ScribeEvent = z.infer<typeof eventSchema>;

/** Warnings come before the cause. */
const findComplaint = (stderr: string, hasFailed: boolean) =>
	hasFailed ? stderr.trim().split('\n').slice(-3).join(' ') : '';

/** Returns Gemini's own account of a failure, if it failed. */
export async function runTurn(
	command: Command,
	{cwd, onRetry}: ScribeRequest,
	onEvent: (event: ScribeEvent) => void,
): Promise<string | undefined> {
	const child = spawnScribe({...command, cwd}, 'ignore');
	child.onStderr(text => {
		const [, attempt, status] = /Attempt (\d+) failed(?: with (?:status )?(\w+))?.*Retrying/.exec(text) ?? [];
		if (attempt) onRetry(`${status ?? 'an error'}, try ${attempt}`);
	});
	for await (const line of child.readLines()) {
		const event = parseJson(line, eventSchema);
		if (event) onEvent(event);
	}
	return (await child.end(findComplaint)) || undefined;
}
