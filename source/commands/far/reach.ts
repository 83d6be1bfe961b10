// Lets a command work on another machine. What is typed for this one loads nothing more.
import type {Command} from 'commander';
import type {CommandTable} from '../program.js';
import {getAsker} from '../shared/asker.js';

type Load = CommandTable[string];

function mayBeFar(command: Command): boolean {
	const {machine, allMachines, line, task} = command.opts();
	const hasAddress = [command.args[0], line, task].some(word => typeof word === 'string' && word.includes(':'));
	// A message that was sent from here to another machine goes by its bare id too.
	return hasAddress || machine !== undefined || allMachines || ['retry', 'cancel'].includes(command.name());
}

async function sendAfar(_group: Command, command: Command): Promise<void> {
	// A relayed command goes no further.
	if (getAsker() || !mayBeFar(command)) return;
	const {findFarAction} = await import('./route.js');
	const action = await findFarAction(command);
	if (action) command.action(action);
}

export const anywhere =
	(load: Load): Load =>
	async () => {
		const {define} = await load();
		return {define: (command, ...rest) => define(command.hook('preAction', sendAfar), ...rest)};
	};
