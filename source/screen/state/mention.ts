// Completes `@` and a few letters to a file's path.
import fuzzysort from 'fuzzysort';
import {deleteTo, type Field, insertText} from './field.js';
import type {Form} from './state.js';

/** What stands between an `@` that starts a word and the caret. */
export function findMention({fields, focus, filesOf}: Form): string | undefined {
	const field = fields[focus];
	if (!filesOf || !field?.wraps) return undefined;
	return /(?:^|\s)@([^\s"]{0,200})$/.exec(field.value.slice(Math.max(0, field.caret - 300), field.caret))?.[1];
}

const mostShown = 4;

export function listCompletions(form: Form): string[] {
	const typed = findMention(form);
	if (typed === undefined || !form.files) return [];
	if (typed === '') return form.files.slice(0, mostShown);
	return fuzzysort.go(typed, form.files, {limit: mostShown}).map(({target}) => target);
}

export function complete(form: Form, field: Field): Field {
	const path = listCompletions(form)[form.pick ?? 0] ?? '';
	const bare = deleteTo(field, field.caret - (findMention(form)?.length ?? 0));
	return insertText(bare, /\s/.test(path) ? `"${path}" ` : `${path} `);
}
