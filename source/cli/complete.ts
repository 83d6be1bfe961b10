// What the completion scripts call, with the words so far and the unfinished one last.

import type {Command} from 'commander';
import {readLastKnown} from '../features/overview/last-known.js';
import {qualify} from '../model/address.js';
import {currentHandoffs} from '../model/handoffs/tasks.js';
import {readJournal} from '../model/journal.js';
import type {Field} from '../operation.js';
import * as table from '../operations.js';
import {readMachines, thisMachine} from '../store/machines.js';
import {openProject, type Project} from '../store/project.js';
import {printJson, printLines, wantsJson} from './output.js';
import {fieldOf, makeProgram} from './program.js';

/** Those of other machines are as they were last known, since completion waits for none. */
async function listNames(project: Project, kind: 'session' | 'handoff' | 'archived'): Promise<string[]> {
	const journal = readJournal(project);
	const here = {
		session: () => Object.values(journal.sessions).flatMap(({name, hidden}) => (hidden ? [] : name)),
		handoff: () => currentHandoffs(journal).map(({task}) => task),
		archived: () => Object.values(journal.handoffs).map(({task}) => task),
	};
	const remote = readMachines(project).map(async machine => {
		const {sessions = [], handoffs = []} = readLastKnown(project, machine)?.overview ?? {};
		const names =
			kind === 'session'
				? sessions.filter(({hidden}) => !hidden).map(({name}) => name)
				: handoffs.filter(({archived}) => archived === (kind === 'archived')).map(({task}) => task);
		return names.map(name => qualify(machine.name, name));
	});
	return [...here[kind](), ...(await Promise.all(remote)).flat()];
}

async function listValues({choices, complete, names}: Field = {}): Promise<readonly string[]> {
	if (choices) return choices;
	if (complete) return complete(openProject());
	if (names === 'machine') return [...readMachines(openProject()).map(({name}) => name), thisMachine];
	return names && names !== 'folder' && names !== 'message' ? listNames(openProject(), names) : [];
}

const findOptionWithValue = (command: Command, word: string | undefined) =>
	command.options.find(({long, required}) => long === word && required);

/** The command that some words lead to, and how many of its arguments they have given. */
function walkWords(program: Command, words: string[]): {command: Command; argumentCount: number} {
	let command = program;
	let argumentCount = 0;
	for (const [index, word] of words.entries()) {
		const subcommand = command.commands.find(each => each.name() === word);
		if (subcommand) command = subcommand;
		else if (!word.startsWith('-') && !findOptionWithValue(command, words[index - 1])) argumentCount++;
	}
	return {command, argumentCount};
}

async function listCandidates(before: string[], current: string): Promise<readonly string[]> {
	const {command, argumentCount} = walkWords(await makeProgram(table, before.slice(0, 1)), before);
	const flag = findOptionWithValue(command, before.at(-1));
	if (flag) return listValues(fieldOf.get(flag));
	if (current.startsWith('-')) return ['--help', ...command.options.flatMap(({long}) => long ?? [])];
	if (command.commands.length > 0) {
		const visible = command.createHelp().visibleCommands(command);
		return visible.map(each => each.name());
	}
	const next = command.registeredArguments[argumentCount];
	return listValues(next && fieldOf.get(next));
}

export async function complete(words: string[]): Promise<void> {
	const current = words.at(-1) ?? '';
	const all = new Set(await listCandidates(words.slice(0, -1), current));
	const candidates = [...all].filter(candidate => candidate.startsWith(current));
	if (wantsJson()) printJson({candidates});
	else printLines(candidates);
}
