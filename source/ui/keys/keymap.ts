import {ForklineError} from '../../errors.js';
import type {Settings} from '../../store/settings.js';
import {printable} from '../../text/printable.js';
import {type ScreenState, type StatePatch, selectedRow} from '../state/state.js';
import {type Binding, bindings} from './bindings.js';
import {menu, reader} from './dialogs.js';

const keyName =
	/^(.|space|enter|escape|tab|shift\+tab|backspace|delete|home|end|page(up|down)|wheel(up|down)|((ctrl|alt)\+)?(up|down|left|right)|ctrl\+[a-gkln-z])$/u;

/** The `keys` setting, checked. A key that the user gives to one action is taken from any other. */
export function buildKeymap(given: Settings['keys']): ScreenState['keymap'] {
	const refuse = (cause: string) =>
		new ForklineError(
			'bad-settings',
			`the keys setting ${cause}`,
			'docs/keys.md names the actions and keys; `forkline config unset keys` clears it',
		);
	const own = new Map(
		Object.entries(given).map(([name, keys]) => [
			name,
			[keys].flat().map(key => ([...key].length > 1 ? key.toLowerCase() : key)),
		]),
	);
	const taken = [...own.values()].flat();
	const action = [...own.keys()].find(name => !bindings.some(binding => binding.name === name));
	const key = taken.find((each, index) => !keyName.test(each) || taken.indexOf(each) !== index);
	if (action) throw refuse(`has no action "${action}"`);
	if (key !== undefined) throw refuse(`gives "${key}" twice, or as a key that it is not`);
	return Object.fromEntries(
		bindings.map(({name, keys}) => [name, own.get(name) ?? keys.filter(each => !taken.includes(each))]),
	);
}

const keysOf = ({keymap}: ScreenState, {name, keys}: Binding) => keymap[name] ?? keys;

/** The key of an action, for a sentence that teaches it. */
export const keyFor = (state: ScreenState, name: string) =>
	bindings.flatMap(binding => (binding.name === name ? keysOf(state, binding) : []))[0] ?? `(${name})`;

function actionsMenu(state: ScreenState): StatePatch {
	const items = bindings
		.filter(({command}) => command)
		.flatMap(binding => {
			const move = moveOf(state, binding);
			const [key] = keysOf(state, binding);
			return move ? [{label: binding.help, key: key?.length === 1 ? key : undefined, move}] : [];
		});
	return menu('Actions', [], items);
}

function moveOf(state: ScreenState, {act}: Binding): StatePatch | undefined {
	if (act === 'actions') return actionsMenu(state);
	if (act === 'help')
		return reader(
			'Keys',
			bindings.map(binding => `${printable(keysOf(state, binding).join(' ')).padEnd(20)}${binding.help}`),
		);
	return act(selectedRow(state) ?? {}, state) || undefined;
}

export function moveFor(state: ScreenState, key: string): StatePatch | undefined {
	const binding = bindings.find(each => keysOf(state, each).includes(key));
	// However the keys are bound, there is a way out.
	return binding ? moveOf(state, binding) : key === 'ctrl+c' ? {intent: {type: 'quit'}} : undefined;
}

/** The keys that apply now, each with its word. */
export function footerHints(state: ScreenState): [key: string, word: string][] {
	return bindings.flatMap((binding): [string, string][] => {
		const {footer, act} = binding;
		const [key] = keysOf(state, binding);
		if (!key || !footer || (act !== 'help' && !moveOf(state, binding))) return [];
		return [[key, typeof footer === 'string' ? footer : footer(selectedRow(state) ?? {}, state)]];
	});
}
