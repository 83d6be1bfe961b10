import type {Command} from 'commander';
import {firstLine} from '../handoffs/first-line.js';
import {openProject} from '../store/project.js';
import {copyText} from '../terminals/desktop.js';
import {findHandoff} from '../tracker/find.js';
import {readJournal} from '../tracker/journal.js';
import {print} from './output.js';

export function define(command: Command): void {
	command
		.description("copy a handoff's path to the clipboard, and print it")
		.argument('<handoff>')
		.option('--first-line', 'its first line, to paste into any session; that gives no receipt')
		.action(async (query: string, options: {firstLine?: boolean}) => {
			const handoff = findHandoff(readJournal(openProject()), query);
			const text = options.firstLine ? firstLine(handoff) : handoff.path;
			await copyText(text, process.stderr);
			await print({text}, text);
		});
}
