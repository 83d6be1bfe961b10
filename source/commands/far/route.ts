// Finds the machine that a parsed command is for. Most commands are then relayed whole.
import type {Command} from 'commander';
import {withFarApi} from '../../api/ssh/far-api.js';
import {usageError} from '../../errors.js';
import {readAddress} from '../../model/find.js';
import {findMachine, type Machine, thisMachine} from '../../store/machines.js';
import {openProject, type Project} from '../../store/project.js';
import {printable} from '../../text/printable.js';
import {print, wantsJson} from '../shared/output.js';
import {askMachine, runOnMachine} from './run.js';
import {farWords, fullName} from './words.js';

type Action = () => Promise<void>;

/** `name` is the bare name there, and `makeWords` gives the command as it would be typed there. */
type Target = {machine: Machine; name: string; makeWords: () => string[]};

function findTarget(project: Project, command: Command): Target | undefined {
	const [first = '', ...others] = command.args;
	const takesAddress = /^(session|handoff)/.test(command.registeredArguments[0]?.name() ?? '');
	if (takesAddress && command.args.length > 0) {
		const {machine, name} = readAddress(project, first);
		return machine && {machine, name, makeWords: () => farWords(command, {operands: [name, ...others]})};
	}
	const option = takesAddress ? 'task' : 'line';
	const {machine, name} = readAddress(project, command.getOptionValue(option) ?? '');
	return machine && {machine, name, makeWords: () => farWords(command, {options: {[option]: name}})};
}

async function copyFromMachine({machine, makeWords}: Target): Promise<void> {
	const {copyText} = await import('../../screen/terminal/clipboard.js');
	const answer = await withFarApi(machine, api => askMachine(api, makeWords()));
	const text = printable(String(answer.text));
	await copyText(text, process.stderr);
	await print({...answer, text}, text);
}

async function renderFromMachine({machine, makeWords}: Target): Promise<void> {
	const {renderDocument} = await import('../../wording/document.js');
	const {document} = await withFarApi(machine, api => askMachine(api, makeWords()));
	process.stdout.write(`${renderDocument(String(document)).join('\n')}\n`);
}

async function startOnMachine(project: Project, machine: Machine, words: string[]): Promise<void> {
	const {startOnce} = await import('../../api/relay/start-once.js');
	return startOnce(project, [machine.id, words], request => runOnMachine(machine, words, request));
}

async function runOnTarget(project: Project, command: Command, target: Target): Promise<void> {
	const {machine, name} = target;
	if (name === '') throw usageError(`"${machine.name}:" names only a machine`, 'run `forkline list --all-machines`');
	switch (fullName(command)) {
		case 'attach':
			return (await import('./attach.js')).attachOnMachine(machine, name);
		case 'send':
			return (await import('./messages.js')).sendFar(project, machine, name, command);
		case 'messages':
			return (await import('./messages.js')).listFarMessages(project, machine, name);
		case 'copy':
			return copyFromMachine(target);
		case 'handoff show':
			if (process.stdout.isTTY && !wantsJson()) return renderFromMachine(target);
			break;
		case 'answer':
			// The far side cannot see what this command runs in.
			(await import('../../features/requests/guard.js')).refuseInsideSession();
	}
	return runOnMachine(machine, target.makeWords());
}

/** Nothing, if the command is for this machine, or finds its own way to another. */
export async function findFarAction(command: Command): Promise<Action | undefined> {
	const project = openProject();
	const name = fullName(command);
	const options = command.opts();
	if (name === 'list') return async () => (await import('./list.js')).listAllMachines(project, options);
	if (options.machine !== undefined) {
		if (options.machine === thisMachine) return undefined;
		const [machine, words] = [findMachine(project, options.machine), farWords(command)];
		return () => (name === 'new' ? startOnMachine(project, machine, words) : runOnMachine(machine, words));
	}
	if (name === 'new') return undefined;
	if (name === 'retry' || name === 'cancel') {
		const settle = await (await import('./messages.js')).findMessageAction(project, command);
		if (settle || name === 'retry') return settle;
	}
	const target = findTarget(project, command);
	return target && (() => runOnTarget(project, command, target));
}
