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

function change(step: (conf: Conf) => void): Promise<void> {
	return withLock(join(stateHome(), 'locks', 'settings'), () => {
		makeFolder(settingsHome());
		const conf = new Conf<Record<string, unknown>>({
			cwd: settingsHome(),
			projectVersion: version,
			configFileMode: 0o600,
			// conf reads UTF-8 alone, and the user's editor may have saved something else.
			deserialize: readStoredSettings,
		});
		step(conf);
		conf.set('v', storeFormat);
	});
}

/** `text` is JSON, or a plain word. */
export async function writeSetting(name: SettingName, text: string): Promise<unknown> {
	const {schema, expects} = settingRules[name];
	const parsed = [attempt<unknown>(() => JSON.parse(text)), text]
		.map(candidate => schema().safeParse(candidate))
		.find(result => result.success);
	if (!parsed) throw usageError(`"${text}" is not a value for ${name}`, `give ${expects}`);
	await change(conf => conf.set(name, parsed.data));
	return parsed.data;
}

export const unsetSetting = (name: SettingName) => change(conf => conf.delete(name));

/** Moves the file aside, and returns where to. */
export function resetSettings(): string | undefined {
	if (!tryStat(settingsPath())) return undefined;
	const copy = `${settingsPath()}.${Date.now()}.bak`;
	renameSync(settingsPath(), copy);
	return copy;
}
