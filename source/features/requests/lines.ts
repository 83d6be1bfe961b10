import {structuredPatch} from 'diff';
import type {RequestPart} from '../../agents/requests.js';

/** A `label` and a `note` explain. Every other line is the request's own text, as it is. */
export type RequestLine = {kind: 'label' | 'note' | 'text' | 'added' | 'removed' | 'kept'; text: string};

const splitInto = (kind: RequestLine['kind'], text: string): RequestLine[] =>
	text === ''
		? []
		: text
				.replace(/\n$/, '')
				.split('\n')
				.map(line => ({kind, text: line}));

const kinds: Record<string, RequestLine['kind']> = {'+': 'added', '-': 'removed', ' ': 'kept'};

/** After this many milliseconds, all of the old text is shown as removed and all of the new as added. */
const timeout = 1000;

function listChangedLines(before: string, after: string): RequestLine[] {
	if (before === after) return [{kind: 'note', text: after === '' ? 'It is empty.' : 'Nothing in it would change.'}];
	const patch = before === '' ? undefined : structuredPatch('', '', before, after, '', '', {context: 3, timeout});
	if (!patch) return [...splitInto('removed', before), ...splitInto('added', after)];
	return patch.hunks.flatMap(({oldStart, lines}): RequestLine[] => [
		{kind: 'note', text: `From line ${oldStart}:`},
		...lines.map(line => ({kind: kinds[line.charAt(0)] ?? 'note', text: line.slice(1)})),
	]);
}

export function listLines(part: RequestPart): RequestLine[] {
	if (part.kind === 'note') return [part];
	const body = part.kind === 'text' ? splitInto('text', part.text) : listChangedLines(part.before, part.after);
	return [{kind: 'label', text: part.label}, ...body];
}
