// conf writes the settings, atomically and through a link. It does not read them: it takes 24 ms to load, and hooks read them.
import {readFileSync, renameSync} from 'node:fs';
import {join} from 'node:path';
import {isDeepStrictEqual} from 'node:util';
import Conf from 'conf';
import {applyEdits, modify, parseTree} from 'jsonc-parser';
import {usageError} from '../errors.js';
import {attempt, makeFolder, tryStat} from '../system/files.js';
import {settingsHome, stateHome} from '../system/home.js';
import {withLock} from '../system/lock.js';
import {decodeAnyText} from '../text/guess-encoding.js';
import {maskFlags} from './hidden-flags.js';
import {storeFormat} from './project.js';
import {readStoredSettings, type SettingName, settingNamed, settingRules, settingsPath} from './settings.js';

/** Gives each key its usual spelling, in place. */
function respellKeys(text: string): string {
	const keys = parseTree(text)?.children?.flatMap(property => property.children?.[0] ?? []) ?? [];
	const edits = keys.map(({offset, length, value}) => ({
		offset,
		length,
		content: JSON.stringify(settingNamed(value) ?? value),
	}));
	return applyEdits(text, edits);
}

/** The file's text with these settings in it. Comments and all that has not changed stay as the user wrote them. */
function editedText(settings: Record<string, unknown>): string {
	let text = tryStat(settingsPath()) ? respellKeys(decodeAnyText(readFileSync(settingsPath()))) : '';
	const stored = readStoredSettings();
	for (const name of Object.keys({...stored, ...settings})) {
		if (isDeepStrictEqual(stored[name], settings[name])) continue;
		text = applyEdits(text, modify(text, [name], settings[name], {formattingOptions: {insertSpaces: false}}));
	}
	return text;
}

function changeSettings(step: (conf: Conf) => void): Promise<void> {
	return withLock(join(stateHome(), 'locks', 'settings'), () => {
		makeFolder(settingsHome());
		const conf = new Conf<Record<string, unknown>>({
			cwd: settingsHome(),
			configFileMode: 0o600,
			// conf's own parser refuses comments and a byte-order mark, and its writer would drop the comments.
			deserialize: readStoredSettings,
			serialize: editedText,
		});
		step(conf);
		conf.set('v', storeFormat);
	});
}

/** `text` is JSON, or a plain word. */
export async function writeSetting(name: SettingName, text: string): Promise<unknown> {
	const {schema, expects} = settingRules[name];
	const asJson = schema().safeParse(attempt<unknown>(() => JSON.parse(text)));
	const parsed = asJson.success ? asJson : schema().safeParse(text);
	if (!parsed.success) throw usageError(`"${maskFlags([text])[0]}" is not a value for ${name}`, `give ${expects}`);
	await changeSettings(conf => conf.set(name, parsed.data));
	return parsed.data;
}

export const unsetSetting = (name: SettingName) => changeSettings(conf => conf.delete(name));

/** Moves the file aside, and returns where to. */
export function resetSettings(): string | undefined {
	if (!tryStat(settingsPath())) return undefined;
	const copy = `${settingsPath()}.${Date.now()}.bak`;
	renameSync(settingsPath(), copy);
	return copy;
}
