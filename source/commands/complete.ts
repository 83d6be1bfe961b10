import type {Command} from 'commander';
import {currentHandoffs} from '../model/handoffs/tasks.js';
import {readJournal} from '../model/journal.js';
import {openProject} from '../store/project.js';
import {settingNames} from '../store/settings.js';
import {print} from './shared/output.js';

function namesFor(command: Command, argument = ''): string[] {
	const journal = readJournal(openProject());
	if (argument === 'session')
		return Object.values(journal.sessions)
			.filter(({hidden}) => !hidden)
			.map(({name}) => name);
	if (argument.startsWith('handoff'))
		return (command.name() === 'unarchive' ? Object.values(journal.handoffs) : currentHandoffs(journal)).map(
			({task}) => task,
		);
	return argument === 'name' && command.parent?.name() === 'config' ? settingNames : [];
}

function candidates(program: Command, before: string[], current: string): readonly string[] {
	let command = program;
	let given = 0;
	const optionOf = (word?: string) => command.options.find(({long, required}) => long === word && required);
	for (const [index, word] of before.entries()) {
		const inner = command.commands.find(each => each.name() === word);
		if (inner) command = inner;
		else if (!word.startsWith('-') && !optionOf(before[index - 1])) given++;
	}
	const option = optionOf(before.at(-1));
	if (option) return option.argChoices ?? (option.long === '--task' ? namesFor(command, 'handoff') : []);
	if (current.startsWith('-')) return ['--help', ...command.options.flatMap(({long}) => long ?? [])];
	if (command.commands.length > 0)
		return command
			.createHelp()
			.visibleCommands(command)
			.map(each => each.name());
	const argument = command.registeredArguments[given];
	return argument?.argChoices ?? namesFor(command, argument?.name());
}

/** Not for users: the completion scripts call it with the words so far, the unfinished one last. */
export function define(command: Command, makeProgram: (named?: string) => Promise<Command>): void {
	command.argument('[words...]').action(async (words: string[]) => {
		const current = words.pop() ?? '';
		const fitting = [...new Set(candidates(await makeProgram(words[0]), words, current))].filter(candidate =>
			candidate.startsWith(current),
		);
		await print({candidates: fitting}, () => fitting);
	});
}
