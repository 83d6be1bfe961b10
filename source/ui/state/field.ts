import {graphemes} from '../../text/width.js';
import type {Key} from '../terminal/key-parser.js';

/** A line of text, or with `choices` one of those. */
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

function choose(field: Field, choices: readonly string[], {name}: Key): Field {
	const step = name === 'left' ? -1 : name === 'right' || name === 'space' ? 1 : 0;
	return {...field, value: choices.at((choices.indexOf(field.value) + step) % choices.length) ?? field.value};
}

export function editField(field: Field, key: Key): Field {
	if (field.choices) return choose(field, field.choices, key);
	const {value, caret} = field;
	const before = value.slice(0, caret);
	const after = value.slice(caret);
	const splice = (left: string, right: string) => ({...field, value: left + right, caret: left.length});
	// A copied line often brings its line break along.
	if (key.text !== undefined) return splice(before + key.text.replace(/[\r\n]+$/, '').replace(/\r\n?/g, '\n'), after);
	const back = graphemes(before).at(-1)?.length ?? 0;
	const ahead = graphemes(after)[0]?.length ?? 0;
	const wordStart = before.trimEnd().lastIndexOf(' ') + 1;
	switch (key.name) {
		case 'left':
		case 'ctrl+b':
			return {...field, caret: caret - back};
		case 'right':
		case 'ctrl+f':
			return {...field, caret: caret + ahead};
		case 'ctrl+left':
		case 'alt+left':
			return {...field, caret: wordStart};
		case 'ctrl+right':
		case 'alt+right':
			return {...field, caret: caret + (/^ *[^ ]*/.exec(after)?.[0].length ?? 0)};
		case 'home':
		case 'ctrl+a':
			return {...field, caret: 0};
		case 'end':
		case 'ctrl+e':
			return {...field, caret: value.length};
		case 'backspace':
			return splice(before.slice(0, caret - back), after);
		case 'delete':
		case 'ctrl+d':
			return splice(before, after.slice(ahead));
		case 'ctrl+w':
		case 'alt+backspace':
			return splice(before.slice(0, wordStart), after);
		case 'ctrl+u':
			return splice('', after);
		case 'ctrl+k':
			return splice(before, '');
		default:
			return field;
	}
}
