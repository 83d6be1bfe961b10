import type {Command} from 'commander';
import {setUp, setUpGemini, undoSetUp} from '../features/doctor/setup.js';
import {print} from './shared/output.js';

export function define(command: Command): void {
	command
		.description('install the plugin for sessions that are started without Forkline')
		.option('--gemini', 'in its place, install the Gemini extension that gives receipts')
		.option('--remove', 'undo that')
		.action(async ({remove = false, gemini}: {remove?: boolean; gemini?: boolean}) => {
			const changes = await (gemini ? setUpGemini(remove) : remove ? undoSetUp() : setUp());
			const unchanged = remove
				? 'The plugin is not installed; nothing changed.'
				: 'The plugin is installed already; nothing changed.';
			await print({installed: !remove, changes}, () => (changes.length > 0 ? changes : [unchanged]));
		});
}
