import type {RequestLine} from '../features/requests/read.js';
import type {AnswerState} from '../model/requests/answer-log.js';
import type {Answer, Question} from '../model/requests/request.js';
import {hasHidden} from '../text/printable.js';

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

export function describeOutcome(name: string, kind: Answer['kind'], state: AnswerState): string {
	if (state === 'answered') return `Answered ${name}: ${verbs[kind]}`;
	if (state === 'late') return `The request of ${name} was settled in the session first, so your answer did nothing`;
	if (state === 'given') return `Left the answer for ${name}, which has not taken it yet`;
	const when = kind === 'allow' ? 'will show it when the tool ends' : 'does not show it yet';
	return `Sent to ${name}; its conversation ${when}`;
}
