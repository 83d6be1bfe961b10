import {closeSync, constants, openSync, writeSync} from 'node:fs';
import {isatty} from 'node:tty';
import {attempt} from './files.js';

/** Writes to another process's terminal. One that has closed, or is stalled, is passed over. */
export function writeToTerminal(device: string, text: string): void {
	const file = attempt(() => openSync(device, constants.O_WRONLY | constants.O_NOCTTY | constants.O_NONBLOCK));
	if (file === undefined) return;
	if (isatty(file)) attempt(() => writeSync(file, text));
	closeSync(file);
}
