// An agent's summary at a compaction opens with an analysis, and ends with the pending tasks and the next step.
import {clipStart, collapseSpaces} from './spelling.js';

/** The end of a text, in at most about `bytes` bytes once each line is quoted. */
export function keepEnd(text: string, bytes: number): string {
	const measure = (part: string) => Buffer.byteLength(part) + 2 * part.split('\n').length;
	let end = text;
	while (measure(end) > bytes) end = clipStart(end, Math.floor((0.98 * end.length * bytes) / measure(end)));
	return end;
}

const heading = (title: string) => new RegExp(String.raw`^[#*\d. ]{0,10}(?:${title})(?:[ *]*:[ *]*|[ *]*$)`, 'gim');

const parts = [
	{label: '', start: heading('(?:optional |immediate )?next steps?')},
	{label: 'Pending: ', start: heading('pending tasks?')},
];

/** The next heading, or the words that the agent's program adds after the summary. */
const partEnd =
	/^(?:#{1,4} |[*\d. ]{0,10}(?:current work|(?:optional )?next step)|<\/summary>|If you need specific details|(?:Please c|C)ontinue the conversation)/im;

/** The summary's next step, then its pending tasks, each on one line. */
export function findNextSteps(summary: string): string[] {
	return parts.flatMap(({label, start}) => {
		const last = [...summary.matchAll(start)].at(-1);
		if (!last) return [];
		const [body = ''] = summary.slice(last.index + last[0].length).split(partEnd, 1);
		const text = collapseSpaces(body.replace(/^\s*```.*$/gm, '')).replace(/^(?:[-*]|\d+\.) /, '');
		return text === '' || /^(?:none|n\/a)\W*$/i.test(text) ? [] : [label + text];
	});
}
