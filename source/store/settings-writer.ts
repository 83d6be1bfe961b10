import {renameSync} from 'node:fs';
import {join} from 'node:path';
import Conf from 'conf';
import {version} from '../build.js';
import {usageError} from '../errors.js';
import {attempt, makeFolder, tryStat} from '../system/files.js';
import {settingsHome, stateHome} from '../system/home.js';
import {withLock} from '../system/lock.js';
import {storeFormat} from './project.js';
import {readStoredSettings, type SettingName, settingRules, settingsPath} from './settings.js';

function changeSettings(step: (conf: Conf) => void): Promise<void> {
	return withLock(join(stateHome(), 'locks', 'settings'), () => {
		makeFolder(settingsHome());
		const conf = new Conf<Record<string, unknown>>({
			cwd: settingsHome(),
			projectVersion: version,
			configFileMode: 0o600,
			// conf alone reads only plain JSON in UTF-8, which is also what it writes back, without the comments.
			deserialize: readStoredSettings,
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
	if (!parsed.success) throw usageError(`"${text}" is not a value for ${name}`, `give ${expects}`);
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
