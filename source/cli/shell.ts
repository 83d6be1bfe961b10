// Runs a parsed command: finds its machine, calls its operation, asks what that asks, and prints the result.

import {createInterface} from 'node:readline/promises';
import {ForklineError, LinkLost, usageError} from '../errors.js';
import {describeMisplaced, explainMisplaced, joinSplitStores} from '../features/project/misplaced.js';
import {holdToCaller} from '../features/sessions/caller-powers.js';
import {addressOn} from '../model/address.js';
import {readAddress} from '../model/find.js';
import {
	type Context,
	call,
	type Listener,
	listFields,
	makeContext,
	type Operation,
	type Origin,
	type Shell,
} from '../operation.js';
import {openRemotes} from '../remote/remotes.js';
import {callOnce} from '../remote/start-once.js';
import {findMachine, type Machine, thisMachine} from '../store/machines.js';
import {openProject, type Project} from '../store/project.js';
import {type LendTerminal, runInForeground, withRawTerminal} from '../system/foreground.js';
import {dropTypedKeys} from '../system/typed-ahead.js';
import {refuseIfShutOut} from '../tracker/sandbox.js';
import {printJson, printLines, remark, showProgress, wantsJson, writePiece} from './output.js';

const canAsk = () => Boolean(process.stdin.isTTY && process.stderr.isTTY) && !wantsJson();

/** With no one at a terminal to ask, the answer is no. */
async function confirm(question: string): Promise<boolean> {
	if (!canAsk()) return false;
	// What was typed while the command worked is no answer to a question that was not there yet.
	await withRawTerminal(dropTypedKeys);
	const dialog = createInterface({input: process.stdin, output: process.stderr});
	const answer = await dialog.question(`${question} [y/N] `).catch(() => '');
	dialog.close();
	return /^y(es)?$/i.test(answer.trim());
}

/** Under --json, standard output is for the one object, so the program prints to standard error. */
const lendTerminal: LendTerminal = async command => runInForeground(command, wantsJson() ? 2 : 1);

/** What is started in a sandbox ends with it, and what an agent starts is held to that agent's powers. */
export async function prepareToStart(project: Project): Promise<void> {
	refuseIfShutOut(project);
	await holdToCaller();
}

/** A command's step on this machine. If the project's history is filed under another path, it says so. */
export async function withProject<Output>(context: Context, step: () => Promise<Output>): Promise<Output> {
	await joinSplitStores();
	const misplaced = describeMisplaced();
	if (misplaced) context.remark(`warning: ${misplaced.cause}; ${misplaced.hint}`);
	return step().catch(error => Promise.reject(explainMisplaced(error)));
}

type Values = Record<string, unknown>;

/** The machine that an input names, and the input as it would be typed there. */
function findTarget(project: Project, command: Operation, input: Values): {machine?: Machine; input: Values} {
	const given = listFields(command).filter(({key}) => input[key] !== undefined);
	let machine: Machine | undefined;
	const there = {...input};
	for (const {key, names} of given) {
		const value = String(input[key]);
		if (names === 'machine') machine ??= value === thisMachine ? undefined : findMachine(project, value);
		if (machine || !value.includes(':') || (names !== 'session' && names !== 'handoff' && names !== 'archived'))
			continue;
		const address = readAddress(project, value);
		machine = address.machine;
		there[key] = address.name;
	}
	const local = machine && given.find(({isLocal}) => isLocal)?.syntax?.split(' ')[0];
	if (local) {
		const cause = `${local} works only on the machine that it is typed on`;
		throw usageError(cause, 'leave it out, or run the command on that machine');
	}
	return {machine, input: there};
}

function explainCut({effect}: Operation, error: unknown): unknown {
	if (!(error instanceof LinkLost) || effect === 'reads') return error;
	const next =
		effect === 'starts'
			? 'run the same command again; it starts no second session'
			: 'once it can be reached, see `forkline list --all-machines` before you run this again';
	return new ForklineError(error.code, `${error.message}; it is unknown whether the command was carried out`, next);
}

function makeShell(context: Context, command: Operation, given: Values): Shell<unknown, unknown, unknown> {
	const isSent = command.offeredTo.includes('remote');
	const {machine, input} = isSent ? findTarget(context.project, command, given) : {machine: undefined, input: given};
	const source = {input, ...addressOn(machine?.name ?? null)};

	async function run(values: unknown = input, listener?: Listener<unknown>): Promise<unknown> {
		const options = {onRemark: remark, onProgress: showProgress, ...listener};
		if (!machine) return call(context, undefined, command, values, options).finally(() => showProgress(''));
		// A link that is lost while it opens leaves nothing in doubt.
		await context.remotes.connect(machine);
		return callOnce(context, machine, command, values, options)
			.catch(error => Promise.reject(explainCut(command, error)))
			.finally(() => showProgress(''));
	}

	const shell: Shell<unknown, unknown, unknown> = {
		...source,
		context,
		wantsJson: wantsJson(),
		get canAsk() {
			return canAsk();
		},
		run,
		turnTo: (other, values) => makeShell(context, other as Operation, values as Values) as never,
		confirm: question => confirm(machine ? `On ${machine.name}: ${question}` : question),
		lendTerminal,
		write: writePiece,
		async print(json, lines) {
			if (wantsJson()) printJson(machine ? {...json, machine: machine.name} : json);
			else printLines(await lines());
		},
		show(output) {
			if (command.hasFailed?.(output)) process.exitCode = 1;
			return shell.print(command.json?.(output) ?? Object(output), () => command.text?.(output, source) ?? []);
		},
		async ask(output) {
			const question = command.question?.(output, source);
			if (!question) return output;
			const {lines, text, agreed, isAnswered, refusal} = question;
			if (!wantsJson()) lines.forEach(remark);
			if (isAnswered || (await shell.confirm(text))) return run({...input, ...agreed});
			if (refusal === undefined) return output;
			const cause = [
				machine ? `on ${machine.name}, ${refusal.cause}` : refusal.cause,
				...(wantsJson() ? refusal.losses : []),
			];
			throw new ForklineError('not-confirmed', cause.join('\n'), 'answer yes, or add `--yes`');
		},
	};
	return shell;
}

export async function runCommand(command: Operation, input: Values): Promise<void> {
	const remotes = openRemotes('shell');
	const origin: Origin = {
		// Where a store is joined or repaired, the project is another afterwards.
		get project() {
			return openProject();
		},
		folder: process.cwd(),
		caller: {via: 'shell'},
		remotes,
	};
	const context = makeContext(origin, {onRemark: remark, onProgress: showProgress});
	async function perform(): Promise<void> {
		if (command.effect === 'starts') await prepareToStart(context.project);
		const shell = makeShell(context, command, input);
		await (command.shell ? command.shell(shell) : shell.show(await shell.ask(await shell.run())));
	}
	await (command.needsNoProject ? perform() : withProject(context, perform)).finally(() => {
		showProgress('');
		remotes.close();
	});
}
