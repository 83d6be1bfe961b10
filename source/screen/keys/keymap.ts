import {ForklineError} from '../../errors.js';
import type {ScreenState} from '../state/state.js';
import {listGroups} from './table.js';

/** The `keys` setting: one key or several, by the name of an action. */
export type KeysSetting = Readonly<Record<string, string | readonly string[]>>;

const keyName =
	/^(.|space|enter|escape|tab|shift\+tab|backspace|delete|home|end|page(up|down)|wheel(up|down)|((ctrl|alt)\+)?(up|down|left|right)|ctrl\+[a-gkln-z])$/u;

const defaultKeys = new Map<string, string[]>();
for (const {name, keys} of listGroups.flatMap(group => group.bindings)) {
	if (name) defaultKeys.set(name, keys);
}

const badSetting = (cause: string) =>
	new ForklineError(
		'bad-settings',
		`the keys setting ${cause}`,
		'docs/reference/keys.md names the actions and keys; `forkline config unset keys` clears it',
	);

/** The case of a single letter matters, and that of a key's name does not. */
const normaliseKey = (key: string) => ([...key].length > 1 ? key.toLowerCase() : key);

/** Checks the `keys` setting. A key that the user gives to one action is taken from any other. */
export function buildKeymap(setting: KeysSetting): ScreenState['keymap'] {
	const chosen = new Map(Object.entries(setting).map(([name, keys]) => [name, [keys].flat().map(normaliseKey)]));
	// These are keys of an attached session, which its host checks.
	for (const name of ['back', 'next']) chosen.delete(name);
	const unknownAction = [...chosen.keys()].find(name => !defaultKeys.has(name));
	if (unknownAction) throw badSetting(`has no action "${unknownAction}"`);

	const taken = [...chosen.values()].flat();
	const badKey = taken.find((key, index) => !keyName.test(key) || taken.indexOf(key) !== index);
	if (badKey !== undefined) throw badSetting(`gives "${badKey}" twice, or as a key that it is not`);

	const keymap: Record<string, string[]> = {};
	for (const [name, keys] of defaultKeys) keymap[name] = chosen.get(name) ?? keys.filter(key => !taken.includes(key));
	return keymap;
}

/** The key of an action, for a sentence that teaches it. */
export function keyFor({keymap}: ScreenState, name: string): string {
	const keys = keymap[name] ?? defaultKeys.get(name);
	return keys?.[0] ?? `(${name})`;
}
