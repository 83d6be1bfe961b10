// Keys that were typed before the user could see what they would answer.
import {closeSync, constants, openSync, readSync} from 'node:fs';
import {attempt} from './files.js';
import type {TerminalCommand} from './foreground.js';
import {pause} from './wait.js';

/** A held key starts to repeat within this many milliseconds, under the usual settings of every desktop. */
const repeatDelay = 700;

/** Reads what waits in the terminal into the buffer, and returns whether anything did. The terminal must be raw. */
export function readWaitingKeys(buffer: Buffer): boolean {
	const terminal = attempt(() => openSync('/dev/tty', constants.O_RDONLY | constants.O_NONBLOCK));
	if (terminal === undefined) return false;
	// The read fails if nothing waits.
	const length = attempt(() => readSync(terminal, buffer));
	closeSync(terminal);
	return Boolean(length);
}

/** Throws away the keys that wait in the terminal, and returns whether there were any. */
export function dropTypedKeys(): boolean {
	const buffer = Buffer.alloc(4096);
	let hadKeys = false;
	while (readWaitingKeys(buffer)) hadKeys = true;
	return hadKeys;
}

/** Throws keys away until none is held down. `lastKeyAt` is the time of the last known key, by `performance.now`. */
export async function dropKeysUntilQuiet(lastKeyAt: number): Promise<void> {
	let quietSince = lastKeyAt;
	for (;;) {
		if (dropTypedKeys()) quietSince = performance.now();
		if (performance.now() - quietSince >= repeatDelay) return;
		await pause(10);
	}
}

type Attach<Result> = {
	/** When the key that asked for the attach was pressed. */
	askedAt: number;
	isAtPrompt: () => Promise<boolean>;
	/** It may switch the terminal to the session at once. */
	attach: () => Promise<Result>;
	captureScreen: (attachment: Result) => Promise<string[] | null | undefined>;
};

/** Keys that are typed ahead reach a session only at its prompt. In any other state, a dialog could take them. */
export async function attachWithoutStrayKeys<Result extends {command?: TerminalCommand}>(
	steps: Attach<Result>,
): Promise<Result> {
	const wasAtPrompt = await steps.isAtPrompt();
	if (!wasAtPrompt) await dropKeysUntilQuiet(steps.askedAt);
	const attachment = await steps.attach();
	const {command} = attachment;
	if (!command || (wasAtPrompt && (await steps.isAtPrompt()))) return attachment;
	// A slow viewer passes on what is typed while it starts, so the session's screen is put up before that.
	const screen = command.drawsAtOnce ? undefined : await steps.captureScreen(attachment).catch(() => undefined);
	await dropKeysUntilQuiet(steps.askedAt);
	return {...attachment, command: {...command, firstFrame: screen ?? undefined}};
}
