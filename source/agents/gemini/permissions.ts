// Holds a Gemini session to what the agent that starts it may do.
import {join} from 'node:path';
import {isBelow} from '../../model/sessions/powers.js';
import {launchEnvironment} from '../../system/environment.js';
import {listFolder, readText} from '../../system/files.js';
import type {Permissions} from '../permissions.js';
import {geminiHome} from './home.js';
import {readLayers} from './settings.js';

/** Nothing shows that the user has loosened a session's mode, so it counts as asking. */
export const describe: Permissions['describe'] = (_setup, mode) => ({
	level: mode === 'plan' ? 'plans' : 'asks',
	flags: [],
	restrictions: [],
});

export const listRules: Permissions['listRules'] = ({cwd, account}) => {
	const environment = {...launchEnvironment(), ...account?.variables};
	const tools = readLayers(cwd, environment).map(({values}) => values.tools ?? {});
	const folders = [geminiHome(environment), join(cwd, '.gemini')].map(folder => join(folder, 'policies'));
	const files = folders.flatMap(folder => listFolder(folder).map(name => readText(join(folder, name)) ?? ''));
	const policies = files.flatMap(text => text.split('[[rule]]').slice(1)).map(rule => rule.replace(/\s+/g, ' ').trim());
	const limits = (rule: string) => /decision ?= ?["'](deny|ask_user)/.test(rule);
	const limitingSettings = tools.flatMap(({core, exclude, confirmationRequired, sandbox}) =>
		Object.entries({core, exclude, confirmationRequired, sandbox}).filter(([, value]) => value && String(value)),
	);
	return {
		allowing: [...tools.flatMap(({allowed = []}) => allowed), ...policies.filter(rule => !limits(rule))],
		limiting: [...limitingSettings.map(setting => JSON.stringify(setting)), ...policies.filter(limits)],
	};
};

/** It takes only a model. */
export const findFreerFlag = () => undefined;

export const confine: Permissions['confine'] = ({args, cwd, account}, own, {level}) => {
	const layers = readLayers(cwd, {...launchEnvironment(), ...account?.variables});
	const usual = layers.map(({values}) => values.general?.defaultApprovalMode).find(Boolean);
	const lowered = (own ?? usual) === 'auto_edit' && isBelow(level, 'edits') ? 'default' : own;
	return {flags: [...args], mode: level === 'plans' ? 'plan' : lowered};
};
