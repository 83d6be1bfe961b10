import type {Command} from 'commander';
import {currentHandoffs} from '../model/handoffs/tasks.js';
import {readJournal} from '../model/journal.js';
import {readMachines, thisMachine} from '../store/machines.js';
import {openProject} from '../store/project.js';
import {settingNames} from '../store/settings.js';
import {listFarAddresses} from './far/complete.js';
import {print} from './shared/output.js';

/** The sessions, tasks or settings that an argument of this name can take. */
async function listValues(command: Command, argument = ''): Promise<string[]> {
	const project = openProject();
	const journal = readJournal(project);
	if (argument === 'session') {
		const visible = Object.values(journal.sessions).filter(({hidden}) => !hidden);
		return [...visible.map(({name}) => name), ...(await listFarAddresses(project, 'session'))];
	}
	if (argument.startsWith('handoff')) {
		const handoffs = command.name() === 'unarchive' ? Object.values(journal.handoffs) : currentHandoffs(journal);
		const afar = await listFarAddresses(project, command.name() === 'unarchive' ? 'archived' : 'handoff');
		return [...handoffs.map(({task}) => task), ...afar];
	}
	const machines = readMachines(project).map(({name}) => name);
	if (argument === 'machine') return [...machines, thisMachine];
	if (command.name() === 'remove' && command.parent?.name() === 'machine') return machines;
	return argument === 'name' && command.parent?.name() === 'config' ? settingNames : [];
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

async function listCandidates(program: Command, before: string[], current: string): Promise<readonly string[]> {
	const {command, argumentCount} = walkWords(program, before);
	const option = findOptionWithValue(command, before.at(-1));
	if (option?.long === '--task') return listValues(command, 'handoff');
	if (option?.long === '--line') return listValues(command, 'session');
	if (option?.long === '--machine') return listValues(command, 'machine');
	if (option) return option.argChoices ?? [];
	if (current.startsWith('-')) return ['--help', ...command.options.flatMap(({long}) => long ?? [])];
	if (command.commands.length > 0) {
		const visible = command.createHelp().visibleCommands(command);
		return visible.map(each => each.name());
	}
	const argument = command.registeredArguments[argumentCount];
	return argument?.argChoices ?? listValues(command, argument?.name());
}

/** Not for users: the completion scripts call it with the words so far, the unfinished one last. */
export function define(command: Command, makeProgram: (named?: string) => Promise<Command>): void {
	command.argument('[words...]').action(async (words: string[]) => {
		const current = words.pop() ?? '';
		const all = new Set(await listCandidates(await makeProgram(words[0]), words, current));
		const candidates = [...all].filter(candidate => candidate.startsWith(current));
		await print({candidates}, () => candidates);
	});
}
