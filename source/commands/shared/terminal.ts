import type {LendTerminal} from '../../system/foreground.js';
import {runInForeground} from '../../system/foreground.js';
import {wantsJson} from './output.js';

/** Under --json, standard output is for the one object, so the program prints to standard error. */
export const lendTerminal: LendTerminal = async command => runInForeground(command, wantsJson() ? 2 : 1);

export const canAsk = () => Boolean(process.stdin.isTTY && process.stderr.isTTY) && !wantsJson();

/** With no one at a terminal to ask, the answer is no. */
export async function confirm(question: string): Promise<boolean> {
	if (!canAsk()) return false;
	const {createInterface} = await import('node:readline/promises');
	const dialog = createInterface({input: process.stdin, output: process.stderr});
	const answer = await dialog.question(`${question} [y/N] `).catch(() => '');
	dialog.close();
	return /^y(es)?$/i.test(answer.trim());
}
