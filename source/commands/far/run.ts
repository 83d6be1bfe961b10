// The near end of a relayed command. All that comes back is data: it is bounded, and made safe before it is shown.

import type {Asker, Order, Question} from '../../api/relay/order.js';
import {type FarApi, withFarApi} from '../../api/ssh/far-api.js';
import {addressHint} from '../../api/ssh/hints.js';
import {fromRefusal, type Refusal} from '../../api/ssh/refusal.js';
import {explain, ForklineError} from '../../errors.js';
import type {Machine} from '../../store/machines.js';
import {newId} from '../../system/ids.js';
import {printable, printableInColour} from '../../text/printable.js';
import {isUser, whoIsCalling} from '../../tracker/who-is-calling.js';
import {joinLines, writePiece} from '../recall/stream.js';
import {print, remark, wantsJson} from '../shared/output.js';
import {canAsk, confirm} from '../shared/terminal.js';
import {readFarObject} from './object.js';

/** In characters. */
const largestOutput = 200_000_000;

/** These change nothing that matters, so a cut link leaves nothing in doubt. */
const reading =
	/^(preview|read|search|diff|copy|handoffs|worktree list|handoff (draft|check|status|show|history|line))( |$)/;

function explainRefusal(refusal: Refusal, machine: string): ForklineError {
	// This machine has parsed the same words, so the other is older.
	if (refusal.code !== 'usage' || !/^unknown (option|command)/.test(refusal.message))
		return fromRefusal(refusal, machine);
	return new ForklineError('far-version', `on ${machine}, ${refusal.message}`, `upgrade Forkline on ${machine}`);
}

function explainCut(error: unknown, {args, asker}: Order): ForklineError {
	const cut = explain(error);
	if (cut.code !== 'unreachable' || reading.test(args.join(' '))) return cut;
	const hint = asker.request
		? 'run the same command again; it starts no second session'
		: 'once it can be reached, see `forkline list --all-machines` before you run this again';
	return new ForklineError(cut.code, `${cut.message}; it is unknown whether the command was carried out`, hint);
}

/** Yields the command's standard output piece by piece, and passes on its error and its exit code. */
async function* pullOnce(
	api: FarApi,
	order: Order,
	onRemark: (line: string) => void,
): AsyncGenerator<string, Question | null> {
	const machine = api.machine.name;
	const stream = newId();
	let size = 0;
	await api.connect();
	for (let isFirst = true; ; isFirst = false) {
		const pulling = api.call('pullCommand', isFirst ? {stream, order} : {stream});
		const {output, remarks, error, question, exitCode} = await pulling.catch(cut =>
			Promise.reject(explainCut(cut, order)),
		);
		size += output.length + remarks.join('\n').length;
		if (size > largestOutput) {
			throw new ForklineError('too-large', `${machine} printed more than 200 MB`, `run the command on ${machine}`);
		}
		yield output;
		for (const line of remarks.filter(Boolean)) onRemark(addressHint(line, machine));
		if (exitCode === null) continue;
		if (error) throw explainRefusal(error, machine);
		if (exitCode !== 0 && !question) process.exitCode = 1;
		return question;
	}
}

/** If the command asks to confirm, the user is asked here, and it runs again with the answer. */
async function* pullOutput(api: FarApi, args: string[], request?: string, hasTerminal = false): AsyncGenerator<string> {
	const machine = api.machine.name;
	const asker: Asker = {machine, isAgent: !isUser(whoIsCalling()), hasTerminal, request, canAsk: canAsk()};
	const shown = new Set<string>();
	const question = yield* pullOnce(api, {args, asker}, line => {
		shown.add(line);
		remark(line);
	});
	if (!question) return;
	const answer = (await confirm(`On ${machine}: ${question.text}`)) ? {agreedTo: question.key} : {canAsk: false};
	const askedAgain = yield* pullOnce(
		api,
		{args, asker: {...asker, ...answer}},
		line => shown.has(line) || remark(line),
	);
	if (!askedAgain) return;
	const cause = `on ${machine}, things have changed since you were asked, so nothing was done`;
	throw new ForklineError('plan-changed', cause, 'run the command again, to see what it would do now');
}

/** The `--json` object of a command on that machine, with `machine` set. */
export async function askMachine(api: FarApi, words: string[], request?: string): Promise<Record<string, unknown>> {
	const end = words.includes('--') ? words.indexOf('--') : words.length;
	let text = '';
	for await (const piece of pullOutput(api, words.toSpliced(end, 0, '--json'), request)) text += piece;
	return readFarObject(text, api.machine.name);
}

async function printLines(api: FarApi, words: string[], request?: string): Promise<void> {
	const hasColours = Boolean(process.stdout.isTTY) && words[0] === 'preview';
	let unfinished = '';
	for await (const piece of pullOutput(api, words, request, hasColours)) {
		const [first, ...others] = piece.split('\n');
		const lines = [unfinished + first, ...others];
		unfinished = lines.pop() ?? '';
		const safe = lines.map(line => (hasColours ? printableInColour(line) : printable(line)));
		const isReaderThere = await writePiece(joinLines(safe));
		if (!isReaderThere) return;
	}
}

/** Runs a command on another machine, and prints what it would print here. */
export const runOnMachine = (machine: Machine, words: string[], request?: string) =>
	withFarApi(machine, async api =>
		wantsJson() ? print(await askMachine(api, words, request), '') : printLines(api, words, request),
	);
