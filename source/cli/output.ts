import {writeSync} from 'node:fs';
import {errorCode, explain} from '../errors.js';
import type {Hint} from '../hints.js';
import type {Lines} from '../operation.js';
import {joinLines, printable, printableJson, printableLines} from '../text/printable.js';

/** Writes past `process.stdout`, which takes longer to set up than most commands take to run. */
function writeOut(text: string): void {
	let rest = Buffer.from(text);
	try {
		while (rest.length > 0) rest = rest.subarray(writeSync(1, rest));
	} catch (error) {
		if (errorCode(error) === 'EAGAIN') process.stdout.on('error', () => undefined).write(rest);
		else if (errorCode(error) !== 'EPIPE') process.exitCode = 1;
	}
}

export function wantsJson(): boolean {
	const end = process.argv.indexOf('--');
	return process.argv.slice(2, end < 0 ? undefined : end).includes('--json');
}

export function printJson(object: object): void {
	writeOut(`${printableJson(object)}\n`);
}

export function printLines(lines: Lines): void {
	writeOut(joinLines([lines].flat().map(line => printable(line))));
}

/** Waits for a slow reader. Resolves with false once the reader has left. */
export function writePiece(text: string): Promise<boolean> {
	// The write's own callback gets the error.
	if (process.stdout.listenerCount('error') === 0) process.stdout.on('error', () => undefined);
	return new Promise(resolve => {
		process.stdout.write(text, error => {
			const hasReaderLeft = ['EPIPE', 'ERR_STREAM_DESTROYED'].includes(errorCode(error) ?? '');
			if (error && !hasReaderLeft) process.exitCode = 1;
			resolve(!error);
		});
	});
}

export const remark = (text: string | Hint) => void process.stderr.write(`${printable(String(text))}\n`);

let shown = {line: '', heading: ''};

/** Only a terminal gets the line. Wrapping is off while it is written, so that the terminal cuts it to its width. */
export function showProgress(line: string, heading = shown.heading): void {
	if (heading !== shown.heading && !wantsJson()) remark(heading);
	if (line !== shown.line && process.stderr.isTTY)
		process.stderr.write(`\r\u001b[K\u001b[?7l${printable(line)}\u001b[?7h`);
	shown = {line, heading};
}

export function printError(error: unknown): void {
	const {code, message, hint} = explain(error);
	process.exitCode = code === 'usage' ? 2 : 1;
	if (wantsJson()) printJson({error: {code, message, hint}});
	else process.stderr.write(`error: ${printableLines(message).join('\n  ')}\nhint: ${printable(hint)}\n`);
}
