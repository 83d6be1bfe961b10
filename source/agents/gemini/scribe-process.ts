// One turn of a headless Gemini, which prints lines of JSON.
import {execa} from 'execa';
import * as z from 'zod/mini';
import {logChild} from '../../system/debug-log.js';
import {parseJson} from '../../system/files.js';
import type {Command} from '../agent.js';

const timeLimit = 20 * 60_000;

const eventSchema = z.union([
	z.object({type: z.literal('message'), role: z.literal('assistant'), content: z.string()}),
	z.object({type: z.literal('tool_use')}),
	z.object({type: z.literal('error'), message: z.string()}),
	z.object({type: z.literal('result'), status: z.string(), error: z.optional(z.object({message: z.string()}))}),
]);

export type ScribeEvent = z.infer<typeof eventSchema>;

/** Returns Gemini's own account of a failure, if it failed. */
export async function runTurn(
	{program, args, environment}: Command,
	cwd: string,
	onEvent: (event: ScribeEvent) => void,
): Promise<string | undefined> {
	const logEnd = logChild(program, 'scribe');
	const child = execa(program, args, {
		cwd,
		env: environment,
		extendEnv: false,
		stdin: 'ignore',
		reject: false,
		timeout: timeLimit,
		buffer: {stdout: false},
	});
	for await (const line of child) {
		const event = parseJson(line, eventSchema);
		if (event) onEvent(event);
	}
	const {stderr, timedOut, failed, exitCode, signal} = await child;
	const ending = signal ? `it was ended by ${signal}` : `it ended with code ${exitCode}`;
	logEnd(failed ? ending : undefined);
	if (timedOut) return 'it took over 20 minutes';
	// Warnings come before the cause.
	return failed ? stderr.trim().split('\n').slice(-3).join(' ') || ending : undefined;
}

/** A cancel kills this process's whole group. So a process outside it removes the folder, once this one has ended. */
export function removeAtExit(folder: string): () => Promise<unknown> {
	const script = 'read -r _; sleep 0.2; rm -rf -- "$1"';
	const options = {detached: true, reject: false, stdout: 'ignore', stderr: 'ignore'} as const;
	const sweeper = execa('/bin/sh', ['-c', script, 'sh', folder], options);
	return () => {
		sweeper.stdin.end();
		return sweeper;
	};
}
