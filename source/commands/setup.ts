import type {Command} from 'commander';
import {builtInAgents, defaultAgent} from '../agents/registry.js';
import {setUp, undoSetUp} from '../features/doctor/setup.js';
import {print} from './shared/output.js';

async function setup({remove = false, ...flags}: Record<string, boolean | undefined>): Promise<void> {
	const agent = builtInAgents.find(({name}) => flags[name]) ?? defaultAgent;
	const changes = remove ? await undoSetUp(agent) : await setUp(agent);
	const unchanged = remove
		? 'The plugin is not installed; nothing changed.'
		: 'The plugin is installed already; nothing changed.';
	await print({installed: !remove, changes}, () => (changes.length > 0 ? changes : [unchanged]));
}

export function define(command: Command): void {
	command.description('install the plugin for sessions that are started without Forkline');
	for (const {name, setupHelp} of builtInAgents) if (setupHelp) command.option(`--${name}`, setupHelp);
	command.option('--remove', 'undo that').action(setup);
}
