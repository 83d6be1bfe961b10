import type {Session} from '../../model/sessions/session.js';
import type {Shown} from '../agent.js';

/** The dialog of a usage limit opens in the middle of a turn, with no hook and no line in the transcript. */
export const isReadMidTurn = true;

/** The row above the prompt's rule. A long phrase pushes out its timer, and the hint may be drawn over its start. */
const spinner = /\(esc to cancel, \d|^( [⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏] |\? for shortcuts *\S).*\n\s*(\? for shortcuts\s+)?─/m;
const emptyPrompt = /^ *[>*!] +Type your (message|shell command)/m;

/** A dialog takes the place of the prompt. It has a choice, names its keys, or is a box that ends the screen. */
const dialogSigns = /^ *│ +● +\d+\. |\b(Enter|Esc) to \w|: (Enter|Esc)\b|╯\s*$(?![\s\S])/m;

/** What follows the last prompt, sent or not, with the lines that it runs on to. */
const afterLastPrompt = (text: string) => text.split(/^ *[>*!] .*(?:\n {3}.*)*/m).at(-1) ?? '';

const knownDialogs: [RegExp, string][] = [
	[/Do you trust the files in this folder/, 'a start-up dialog: folder trust'],
	[/Do you trust the following folders/, "a start-up dialog: trust of the handoff's folder"],
	[/How would you like to authenticate/, 'a start-up dialog: sign-in'],
	[/experiencing high demand/, 'a model in high demand'],
];

export function read(text: string, {run}: Session): Shown | undefined {
	// Once hooks speak, they and the transcript end each turn. The prompt is on the screen during a turn too.
	if (emptyPrompt.test(text) && !spinner.test(text)) return run?.bound ? undefined : {kind: 'idle'};
	if (emptyPrompt.test(text) || !dialogSigns.test(afterLastPrompt(text)))
		return spinner.test(text) ? {kind: 'working'} : undefined;
	const dialog = text.slice(Math.max(0, text.lastIndexOf('╭')));
	if (/Usage limit reached for/.test(dialog)) return {kind: 'dialog', waitingFor: 'a usage limit', outOfQuota: true};
	return {kind: 'dialog', waitingFor: knownDialogs.find(([words]) => words.test(dialog))?.[1] ?? 'a dialog'};
}
