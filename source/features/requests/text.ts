import type {AnswerState} from '../../model/requests/answer-log.js';
import type {Answer, Question} from '../../model/requests/request.js';
import {hasHidden, reveal} from '../../text/printable.js';
import type {RequestLine, WholeRequest} from './read.js';

/** Every line of the request's own text has a mark before it, so that none can pass for Forkline's words. */
export const lineMarks: Record<RequestLine['kind'], string> = {
	label: '',
	note: '',
	text: '│ ',
	added: '+ ',
	removed: '- ',
	kept: '  ',
};

const quoteLines = (text = ''): RequestLine[] =>
	text === '' ? [] : text.split('\n').map(line => ({kind: 'text', text: line}));

export function describeQuestion({question, header, multiSelect}: Question, index: number, all: number): RequestLine[] {
	const title = [all > 1 ? `Question ${index + 1} of ${all}` : 'Question', header, multiSelect && 'choose any'];
	return [{kind: 'label', text: title.filter(Boolean).join(' · ')}, ...quoteLines(question)];
}

export const describeOption = ({description, preview}: Question['options'][number]): RequestLine[] => [
	...quoteLines(description),
	...quoteLines(preview),
];

export const warnOfHidden = (texts: readonly string[]): string | undefined =>
	texts.some(hasHidden) ? 'It has hidden characters. Each is shown as its code, like ‹U+200B›.' : undefined;

const verbs: Record<Answer['kind'], string> = {allow: 'allowed once', deny: 'denied', choose: 'your choice was taken'};

export function describeOutcome(
	name: string,
	{kind, lasting}: {kind: Answer['kind']; lasting?: number},
	state: AnswerState,
): string {
	if (state === 'answered') return `Answered ${name}: ${lasting === undefined ? verbs[kind] : 'allowed from now on'}`;
	if (state === 'late') return `The request of ${name} was settled in the session first, so your answer did nothing`;
	if (state === 'given') return `Left the answer for ${name}, which has not taken it yet`;
	const when = kind === 'allow' ? 'will show it when the tool ends' : 'does not show it yet';
	return `Sent to ${name}; its conversation ${when}`;
}

function listQuestionLines(question: Question, index: number, all: Question[]): RequestLine[] {
	const options = question.options.flatMap((option): RequestLine[] => [
		{kind: 'label', text: `Option: ${option.label}`},
		...describeOption(option),
	]);
	return [...describeQuestion(question, index, all.length), ...options];
}

/** `address` is how the session is named in a command. */
export function writeRequest({id, tool, lines, questions}: WholeRequest, name: string, address: string): string[] {
	const all = [...lines, ...(questions ?? []).flatMap(listQuestionLines)];
	const warning = warnOfHidden(all.map(({text}) => text));
	const ways = questions ? '--choice LABEL, --other TEXT or --deny' : '--allow or --deny';
	return [
		`Request ${id} of ${name}: ${tool}`,
		...all.map(({kind, text}) => lineMarks[kind] + reveal(text)),
		...(warning ? [warning] : []),
		`Run \`forkline answer ${address} --request ${id}\` with ${ways}`,
	];
}
