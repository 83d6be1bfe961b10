import type {Command} from 'commander';
import {usageError} from '../errors.js';
import {hiddenText, maskFlags} from '../store/hidden-flags.js';
import {
	readSettings,
	type SettingName,
	type Settings,
	settingNamed,
	settingNames,
	settingRules,
	settingsPath,
} from '../store/settings.js';
import {resetSettings, unsetSetting, writeSetting} from '../store/settings-writer.js';
import {attempt} from '../system/files.js';
import {print} from './shared/output.js';
import {table} from './shared/table.js';

function requireSettingName(text: string): SettingName {
	const name = settingNamed(text);
	if (!name) throw usageError(`there is no setting "${text}"`, `the settings are ${settingNames.join(', ')}`);
	return name;
}

/** An agent's arguments may hold a token, which only the file shows. */
function readShownSettings(): Settings {
	const settings = readSettings();
	const agents = Object.entries(settings.agents).map(([name, words]) => [name, maskFlags(words)]);
	return {...settings, claudeArgs: maskFlags(settings.claudeArgs), agents: Object.fromEntries(agents)};
}

function list() {
	const settings = readShownSettings();
	const rows = settingNames.map(name => [name, JSON.stringify(settings[name]), settingRules[name].expects]);
	return print({path: settingsPath(), settings}, () => [settingsPath(), '', ...table(rows)]);
}

function show(name: SettingName) {
	const value = readShownSettings()[name];
	return print({name, value}, typeof value === 'string' ? value : JSON.stringify(value));
}

export function define(command: Command): void {
	command.description('show or change settings');
	command.command('list', {isDefault: true}).description('show every setting').action(list);
	command
		.command('get <name>')
		.description('show one')
		.action((name: string) => show(requireSettingName(name)));
	command
		.command('set <name> <value>')
		.description('change one; a list is given as JSON')
		.action(async (name: string, text: string) => {
			const setting = requireSettingName(name);
			if (text.includes(hiddenText))
				throw usageError(
					`${hiddenText} stands for a value that is not shown`,
					`give that value, or edit ${settingsPath()}`,
				);
			const written = await writeSetting(setting, text);
			const value = setting === 'claudeArgs' || setting === 'agents' ? attempt(readShownSettings)?.[setting] : written;
			await print({name: setting, value}, `${setting} is ${JSON.stringify(value)}`);
		});
	command
		.command('unset <name>')
		.description('return one to its default')
		.action(async (name: string) => {
			const setting = requireSettingName(name);
			await unsetSetting(setting);
			await print({name: setting, value: settingRules[setting].fallback}, `${setting} is back at its default`);
		});
	command
		.command('reset')
		.description('return all to their defaults, and keep a copy of the file')
		.action(() => {
			const copy = resetSettings() ?? null;
			return print({copy}, copy ? `Settings reset. The old file is ${copy}` : 'There were no settings to reset.');
		});
}
