import {explain} from '../../errors.js';
import {editField} from '../state/field.js';
import {
	bodyHeight,
	browse,
	type Find,
	type Form,
	type Menu,
	type Notice,
	type Reader,
	type ScreenState,
	type StatePatch,
} from '../state/state.js';
import {readerLines} from '../state/wrap.js';
import type {Key} from '../terminal/key-parser.js';

export function failureNotice(error: unknown): Notice {
	const {message, hint} = explain(error);
	return {text: message, hint, failed: true};
}

const around = (index: number, length: number) => (index + length) % length;

export function formKey(form: Form, key: Key): StatePatch {
	const {fields, focus} = form;
	if (key.name === 'tab' || key.name === 'down') return {mode: {...form, focus: around(focus + 1, fields.length)}};
	if (key.name === 'shift+tab' || key.name === 'up') return {mode: {...form, focus: around(focus - 1, fields.length)}};
	if (key.name !== 'enter') {
		return {
			mode: {
				...form,
				error: undefined,
				fields: fields.map((field, index) => (index === focus ? editField(field, key) : field)),
			},
		};
	}
	try {
		return {mode: browse, intent: form.submit(name => fields.find(field => field.name === name)?.value ?? '')};
	} catch (error) {
		return {mode: {...form, error: failureNotice(error)}};
	}
}

/** Enter keeps the filter, and Esc drops it. */
export function findKey(find: Find, key: Key, {filter, rows, index}: ScreenState): StatePatch {
	if (key.name === 'enter') return {mode: browse};
	if (key.name === 'escape' || key.name === 'ctrl+c') return {mode: browse, filter: {...filter, text: undefined}};
	if (key.name === 'down' || key.name === 'up') return {select: rows[index + (key.name === 'up' ? -1 : 1)]?.id};
	const field = editField(find.field, key);
	return {mode: {...find, field}, filter: {...filter, text: field.value}};
}

export function menuKey(menu: Menu, {name}: Key): StatePatch {
	const {items, index} = menu;
	if (name === 'j' || name === 'down' || name === 'tab')
		return {mode: {...menu, index: around(index + 1, items.length)}};
	if (name === 'k' || name === 'up' || name === 'shift+tab')
		return {mode: {...menu, index: around(index - 1, items.length)}};
	const chosen = name === 'enter' ? items[index] : items.find(item => item.key === name);
	return chosen || name === 'q' ? {mode: browse, ...chosen?.move} : {};
}

export function readerKey(reader: Reader, {name}: Key, state: ScreenState): StatePatch {
	if (name === 'q' || name === '?' || name === 'enter') return {mode: browse};
	const page = bodyHeight(state);
	const last = Math.max(0, readerLines(reader, state.size.columns).length - page);
	const steps: Record<string, number> = {
		j: 1,
		down: 1,
		wheeldown: 3,
		wheelup: -3,
		k: -1,
		up: -1,
		space: page,
		pagedown: page,
		pageup: -page,
		G: last,
		end: last,
		g: -last,
		home: -last,
	};
	return {mode: {...reader, offset: Math.max(0, Math.min(last, reader.offset + (steps[name] ?? 0)))}};
}
