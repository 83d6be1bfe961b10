import {graphemes} from '../../text/width.js';

/** A line of text to type, or one of `choices` to pick. */
export type Field = {
	name: string;
	label: string;
	value: string;
	/** An offset into `value`, always between two graphemes. */
	caret: number;
	placeholder?: string;
	choices?: readonly string[];
};

export const textField = (name: string, label: string, placeholder = '', value = ''): Field => ({
	name,
	label,
	placeholder,
	value,
	caret: value.length,
});

export const choiceField = (name: string, label: string, choices: readonly string[]): Field => ({
	name,
	label,
	choices,
	value: choices[0] ?? '',
	caret: 0,
});

export const unlessBlank = (text: string) => text.trim() || undefined;

export function choose(field: Field, step: number): Field {
	const {choices = [], value} = field;
	return {...field, value: choices.at((choices.indexOf(value) + step) % choices.length) ?? value};
}

export function insertText(field: Field, typed: string): Field {
	// A copied line often brings its line break along.
	const text = typed.replace(/[\r\n]+$/, '').replace(/\r\n?/g, '\n');
	const {value, caret} = field;
	return {...field, value: value.slice(0, caret) + text + value.slice(caret), caret: caret + text.length};
}

/** Deletes the text between the caret and a place on either side of it. */
export function deleteTo(field: Field, place: number): Field {
	const start = Math.min(field.caret, place);
	const end = Math.max(field.caret, place);
	return {...field, value: field.value.slice(0, start) + field.value.slice(end), caret: start};
}

// These are the places that the caret can go to, or delete to.

export const lineStart = () => 0;

export const lineEnd = ({value}: Field) => value.length;

export function previousCharacter({value, caret}: Field): number {
	const character = graphemes(value.slice(0, caret)).at(-1) ?? '';
	return caret - character.length;
}

export function nextCharacter({value, caret}: Field): number {
	const [character = ''] = graphemes(value.slice(caret));
	return caret + character.length;
}

export const wordStart = ({value, caret}: Field) => value.slice(0, caret).trimEnd().lastIndexOf(' ') + 1;

export function wordEnd({value, caret}: Field): number {
	const [word = ''] = /^ *[^ ]*/.exec(value.slice(caret)) ?? [];
	return caret + word.length;
}
