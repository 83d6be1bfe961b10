import type {Command} from 'commander';
import {usageError} from '../errors.js';
import {
	readSettings,
	type SettingName,
	settingNamed,
	settingNames,
	settingRules,
	settingsPath,
} from '../store/settings.js';
import {resetSettings, unsetSetting, writeSetting} from '../store/settings-writer.js';
import {print} from './shared/output.js';
import {table} from './shared/table.js';

function requireSettingName(text: string): SettingName {
	const name = settingNamed(text);
	if (!name) throw usageError(`there is no setting "${text}"`, `the settings are ${settingNames.join(', ')}`);
	return name;
}

function list() {
	const settings = readSettings();
	const rows = settingNames.map(name => [name, JSON.stringify(settings[name]), settingRules[name].expects]);
	return print({path: settingsPath(), settings}, () => [settingsPath(), '', ...table(rows)]);
}

function show(name: SettingName) {
	const value = readSettings()[name];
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
			const value = await writeSetting(setting, text);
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
