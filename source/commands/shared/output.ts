import {writeSync} from 'node:fs';
import {errorCode, explain} from '../../errors.js';
import {printable, printableJson, printableLines} from '../../text/printable.js';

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

/** Prints a command's result: the object under `--json`, else the lines, which are made only when needed. */
export function print(json: object, text: string | (() => string[] | Promise<string[]>)): void | Promise<void> {
	const write = (lines: string[]) => writeOut(lines.map(line => `${printable(line)}\n`).join(''));
	if (wantsJson()) return writeOut(`${printableJson(json)}\n`);
	return typeof text === 'string' ? write([text]) : Promise.resolve(text()).then(write);
}

/** For what is not the result, such as a warning or progress. */
export const remark = (text: string) => void process.stderr.write(`${printable(text)}\n`);

export function printError(error: unknown): void {
	const {code, message, hint} = explain(error);
	process.exitCode = code === 'usage' ? 2 : 1;
	if (wantsJson()) writeOut(`${printableJson({error: {code, message, hint}})}\n`);
	else process.stderr.write(`error: ${printableLines(message).join('\n  ')}\nhint: ${printable(hint)}\n`);
}
