import chalk, {type ForegroundColorName} from 'chalk';
import type {Want} from '../../model/sessions/attention.js';
import type {Status} from '../../model/sessions/status.js';
import type {HandoffView, MessageView} from '../../tracker/views.js';

export type Theme = 'auto' | 'dark' | 'light';

export type Tone = 'plain' | 'faint' | 'strong' | 'good' | 'busy' | 'attention' | 'bad' | 'accent';

/** A piece of a line. Its text is printable. */
export type Span = {text: string; tone?: Tone};

/** The terminal's own sixteen colours, which its theme has made readable. */
const colours: Partial<Record<Tone, ForegroundColorName>> = {
	good: 'green',
	busy: 'cyan',
	attention: 'yellow',
	bad: 'red',
	accent: 'magenta',
};

/** Yellow and cyan are hard to read on white. COLORFGBG, where a terminal sets it, ends in the background's colour. */
export function applyTheme(theme: Theme): void {
	const light = theme === 'auto' ? /;(7|15)$/.test(process.env.COLORFGBG ?? '') : theme === 'light';
	if (light) Object.assign(colours, {busy: 'blue', attention: 'magenta', accent: 'blue'});
}

function chooseWeight(tone: Tone) {
	if (tone === 'faint') return chalk.dim;
	return tone === 'strong' || tone === 'attention' ? chalk.bold : chalk;
}

export function styleSpan({text, tone = 'plain'}: Span): string {
	const colour = process.env.NO_COLOR ? undefined : colours[tone];
	const weight = chooseWeight(tone);
	// Styles on the padding would cost Ink time, and show nothing.
	const shown = text.trimEnd();
	return (colour ? weight[colour] : weight)(shown) + text.slice(shown.length);
}

/** Each state has a glyph as well as a colour, and a word beside it. */
export const marks: Record<Status | HandoffView['state'] | MessageView['state'] | Want, Required<Span>> = {
	starting: {text: '◌', tone: 'busy'},
	working: {text: '●', tone: 'busy'},
	waiting: {text: '◆', tone: 'attention'},
	'needs you': {text: '◆', tone: 'attention'},
	'asked you': {text: '?', tone: 'attention'},
	full: {text: '◆', tone: 'attention'},
	done: {text: '✓', tone: 'accent'},
	idle: {text: '○', tone: 'good'},
	ended: {text: '·', tone: 'faint'},
	pending: {text: '◌', tone: 'busy'},
	ready: {text: '◇', tone: 'accent'},
	consumed: {text: '✓', tone: 'good'},
	missing: {text: '✗', tone: 'bad'},
	queued: {text: '◌', tone: 'busy'},
	delivered: {text: '✓', tone: 'good'},
	failed: {text: '✗', tone: 'bad'},
};
