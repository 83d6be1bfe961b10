import {type LendTerminal, runInForeground} from '../../system/foreground.js';
import {dropTypedKeys} from '../../system/typed-ahead.js';
import {getAsker, QuestionForAsker} from './asker.js';
import {wantsJson} from './output.js';

/** Under --json, standard output is for the one object, so the program prints to standard error. */
export const lendTerminal: LendTerminal = async command => runInForeground(command, wantsJson() ? 2 : 1);

export const canAsk = () =>
	getAsker()?.canAsk ?? (Boolean(process.stdin.isTTY && process.stderr.isTTY) && !wantsJson());

/** Runs a step with the terminal raw, so that keys can be dropped without waiting for the end of their line. */
export async function withRawTerminal<Result>(step: () => Result | Promise<Result>): Promise<Result> {
	if (!process.stdin.isTTY) return step();
	process.stdin.setRawMode(true);
	try {
		return await step();
	} finally {
		process.stdin.setRawMode(false);
	}
}

/**
 * With no one at a terminal to ask, the answer is no. A relayed command is run a second time with the answer, so it must
 * have changed nothing yet. A yes then holds only if the `details` are still the same.
 */
export async function confirm(question: string, details: unknown = null): Promise<boolean> {
	if (!canAsk()) return false;
	const asker = getAsker();
	if (asker) {
		const {digest} = await import('../../git/file-state.js');
		const key = digest(JSON.stringify([question, details]));
		if (asker.agreedTo !== key) throw new QuestionForAsker({text: question, key});
		return true;
	}
	const {createInterface} = await import('node:readline/promises');
	// What was typed while the command worked is no answer to a question that was not there yet.
	await withRawTerminal(dropTypedKeys);
	const dialog = createInterface({input: process.stdin, output: process.stderr});
	const answer = await dialog.question(`${question} [y/N] `).catch(() => '');
	dialog.close();
	return /^y(es)?$/i.test(answer.trim());
}
