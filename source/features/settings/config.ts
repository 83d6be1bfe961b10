import * as z from 'zod/mini';
import {usageError} from '../../errors.js';
import {argument, operation} from '../../operation.js';
import {hiddenText, maskFlags} from '../../store/hidden-flags.js';
import {
	readSettings,
	type SettingName,
	type Settings,
	settingNamed,
	settingNames,
	settingRules,
	settingsPath,
} from '../../store/settings.js';
import {resetSettings, unsetSetting, writeSetting} from '../../store/settings-writer.js';
import {attempt} from '../../system/files.js';
import {table} from '../../text/table.js';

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

const nameField = () => argument('<name>', undefined, {complete: () => settingNames});

export const listAll = operation({
	name: 'config list',
	summary: 'show every setting',
	input: z.object({}),
	effect: 'reads',
	offeredTo: ['shell'],
	needsNoProject: true,
	run: async () => ({path: settingsPath(), settings: readShownSettings()}),
	text: ({path, settings}) => [
		path,
		'',
		...table(settingNames.map(name => [name, JSON.stringify(settings[name]), settingRules[name].expects])),
	],
});

export const get = operation({
	name: 'config get',
	summary: 'show one',
	input: z.object({name: nameField()}),
	effect: 'reads',
	offeredTo: ['shell'],
	needsNoProject: true,
	async run(_, input) {
		const name = requireSettingName(input.name);
		return {name, value: readShownSettings()[name]};
	},
	text: ({value}) => (typeof value === 'string' ? value : JSON.stringify(value)),
});

export const set = operation({
	name: 'config set',
	summary: 'change one; a list is given as JSON',
	input: z.object({name: nameField(), value: argument('<value>')}),
	effect: 'writes',
	offeredTo: ['shell'],
	needsNoProject: true,
	async run(_, input) {
		const name = requireSettingName(input.name);
		if (input.value.includes(hiddenText))
			throw usageError(
				`${hiddenText} stands for a value that is not shown`,
				`give that value, or edit ${settingsPath()}`,
			);
		const written = await writeSetting(name, input.value);
		return {name, value: name === 'claudeArgs' || name === 'agents' ? attempt(readShownSettings)?.[name] : written};
	},
	text: ({name, value}) => `${name} is ${JSON.stringify(value)}`,
});

export const unset = operation({
	name: 'config unset',
	summary: 'return one to its default',
	input: z.object({name: nameField()}),
	effect: 'writes',
	offeredTo: ['shell'],
	needsNoProject: true,
	async run(_, input) {
		const name = requireSettingName(input.name);
		await unsetSetting(name);
		return {name, value: settingRules[name].fallback};
	},
	text: ({name}) => `${name} is back at its default`,
});

export const reset = operation({
	name: 'config reset',
	summary: 'return all to their defaults, and keep a copy of the file',
	input: z.object({}),
	effect: 'writes',
	offeredTo: ['shell'],
	needsNoProject: true,
	run: async () => ({copy: resetSettings() ?? null}),
	text: ({copy}) => (copy ? `Settings reset. The old file is ${copy}` : 'There were no settings to reset.'),
});
