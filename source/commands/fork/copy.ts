import type {Command} from 'commander';
import {readHandoff} from '../../model/find.js';
import {firstLine} from '../../model/handoffs/first-line.js';
import {copyText} from '../../screen/terminal/clipboard.js';
import {openProject} from '../../store/project.js';
import {getAsker} from '../shared/asker.js';
import {print} from '../shared/output.js';

export function define(command: Command): void {
	command
		.description("copy a handoff's path to the clipboard, and print it")
		.argument('<handoff>')
		.option('--first-line', 'its first line, to paste into any session; that gives no receipt')
		.action(async (query: string, options: {firstLine?: boolean}) => {
			const handoff = readHandoff(openProject(), query);
			const text = options.firstLine ? firstLine(handoff) : handoff.path;
			// The clipboard that is meant is that of the machine that asks.
			if (!getAsker()) await copyText(text, process.stderr);
			await print({text}, text);
		});
}
