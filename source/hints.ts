// A hint names its commands as data, so that each way in can word them: as a command, as a key, or for another machine.
import {quoteForShell} from './text/template.js';

/**
 * The words of a command, in their order. `true` writes the key alone, as for a flag or a placeholder. A key that starts
 * with a dash is written before its value. `session` and `handoff` are the ones that can be on another machine.
 */
type StepInput = Record<string, string | boolean>;

/** Sentences in which `%` stands for the command, and for the key that does the same. */
type Wording = {inShell?: string; onScreen?: string};

export type Step = Wording & {operation: string; input: StepInput; machine?: string};
export type Part = string | Step;

/** The screen shows a step as its command, unless it has words for the screen. */
export const step = (operation: string, input: StepInput = {}, wording?: Wording): Step => ({
	operation,
	input,
	...wording,
});

/** For a step that can be taken at once, and so by its key too. */
export const runStep = (operation: string, input?: StepInput) =>
	step(operation, input, {inShell: 'run %', onScreen: 'press %'});

const addressKeys = ['session', 'handoff'];

/** The name or id of the session or handoff that a step acts on. */
export const findStepTarget = ({input}: Step) =>
	addressKeys.map(key => input[key]).find(value => typeof value === 'string');

/** An input that has `--machine` or `--all-machines` as false can be sent to another machine with that flag. */
function writeCommand(step: Step): string {
	const {operation, input, machine} = step;
	const words = Object.entries(input).flatMap(([key, value]) => {
		if (machine && key === '--machine') return [key, machine];
		if (typeof value === 'boolean') return value || (machine && key === '--all-machines') ? key : [];
		if (key.startsWith('-')) return [key, quoteForShell(value)];
		return (machine && addressKeys.includes(key) ? `${machine}:` : '') + quoteForShell(value);
	});
	const reaches = findStepTarget(step) !== undefined || '--machine' in input || '--all-machines' in input;
	return `\`${['forkline', operation, ...words].join(' ')}\`${machine && !reaches ? ` on ${machine}` : ''}`;
}

export const writePart = (part: Part) =>
	typeof part === 'string' ? part : (part.inShell ?? '%').replace('%', () => writeCommand(part));

export class Hint {
	constructor(readonly parts: readonly Part[]) {}

	toString(): string {
		return this.parts.map(writePart).join('');
	}

	/** For someone who does not sit at the machine that gave it. A command in its plain text can only be run there. */
	on(machine: string | null): Hint {
		if (machine === null) return this;
		const texts = this.parts.map(part => (typeof part === 'string' ? part : (part.inShell ?? '')));
		const hasPlainCommand = texts.flatMap(listCodeSpans).some(isCommand);
		if (hasPlainCommand) return new Hint([`on ${machine}: ${this}`]);
		return new Hint(this.parts.map(part => (typeof part === 'string' ? part : {...part, machine})));
	}
}

const listCodeSpans = (text: string) => text.split('`').filter((_, index) => index % 2 === 1);
const isCommand = (span: string) => !span.startsWith('-');

export const toHint = (given: string | Hint) => (typeof given === 'string' ? new Hint([given]) : given);

export function hint(texts: TemplateStringsArray, ...values: (Part | Hint)[]): Hint {
	const listParts = (value: Part | Hint = '') => (value instanceof Hint ? value.parts : [value]);
	return new Hint(texts.flatMap((text, index) => [text, ...listParts(values[index])]).filter(part => part !== ''));
}
