import * as z from 'zod/mini';
import {readHandoff} from '../../model/find.js';
import {firstLine} from '../../model/handoffs/first-line.js';
import {handoffField, operation, toggle} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import {copyText} from '../../system/clipboard.js';

export const copy = operation({
	name: 'copy',
	summary: "copy a handoff's path to the clipboard, and print it",
	input: z.object({
		handoff: handoffField(),
		firstLine: toggle('--first-line', 'its first line, to paste into any session; that gives no receipt'),
	}),
	output: () => z.object({text: safe.line}),
	effect: 'reads',
	offeredTo: ['shell', 'screen', 'remote'],
	async run({project}, input) {
		const handoff = readHandoff(project, input.handoff);
		return {text: input.firstLine ? firstLine(handoff) : handoff.path};
	},
	text: ({text}) => text,
	async shell({run, show}) {
		const output = await run();
		await copyText(output.text, process.stderr);
		await show(output);
	},
});
