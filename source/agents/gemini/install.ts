// Gemini takes no hook from its command line, so Forkline's hooks are in an extension, which is a folder here.

import {join} from 'node:path';
import {version} from '../../build.js';
import type {Account} from '../../model/sessions/facts.js';
import {launchEnvironment} from '../../system/environment.js';
import {readText, remove, tryStat, writeWhole} from '../../system/files.js';
import {type HookProblem, reportCommand} from '../launcher.js';
import {geminiHome} from './home.js';
import {readLayers} from './settings.js';
import {runVariable} from './variables.js';

const extensionFolder = () => join(geminiHome(), 'extensions', 'forkline');
const manifestPath = () => join(extensionFolder(), 'gemini-extension.json');
const hooksPath = () => join(extensionFolder(), 'hooks', 'hooks.json');

const events = ['SessionStart', 'BeforeAgent', 'Notification', 'AfterTool', 'AfterAgent', 'SessionEnd'];

/** A Gemini that Forkline did not launch pays for a shell, and for no more. */
function describeHooks(): string {
	const hooks = events.map(event => {
		const command = `[ -z "$${runVariable}" ] || ${reportCommand('gemini', event)}`;
		return [event, [{hooks: [{name: `forkline-${event}`, type: 'command', command}]}]];
	});
	return JSON.stringify({hooks: Object.fromEntries(hooks)});
}

const isInstalled = () => tryStat(manifestPath()) !== undefined;

/** An earlier release installed one hook, for receipts. That goes on working, and gives no status. */
export const hasStatusHooks = () => isInstalled() && readText(hooksPath()) === describeHooks();

function explainHooksOff(account?: Account, cwd = process.cwd()): HookProblem | undefined {
	const layers = readLayers(cwd, {...launchEnvironment(), ...account?.variables});
	const deciding = layers.find(({values}) => values.hooksConfig?.enabled !== undefined);
	if (deciding?.values.hooksConfig?.enabled === false) {
		const cause = `hooksConfig.enabled in ${deciding.place} turns Gemini's hooks off`;
		return {cause, hint: 'take that setting out', isOff: true};
	}
	const naming = layers.find(({values}) => values.hooksConfig?.disabled?.includes('forkline-BeforeAgent'));
	if (!naming) return undefined;
	const cause = `hooksConfig.disabled in ${naming.place} turns Forkline's hooks off`;
	return {cause, hint: "take Forkline's hooks out of that list", isOff: true};
}

export function explainHookProblem(account?: Account, cwd?: string): HookProblem | undefined {
	if (hasStatusHooks()) return explainHooksOff(account, cwd);
	const state = isInstalled() ? 'is from an earlier release, and gives no status' : 'is not installed';
	return {cause: `Forkline's Gemini extension ${state}`, hint: 'run `forkline setup --gemini`'};
}

export async function install(): Promise<string[]> {
	if (hasStatusHooks()) return [];
	const change = isInstalled() ? 'Replaced the old Gemini extension in' : 'Wrote a Gemini extension to';
	const manifest = {name: 'forkline', version, description: 'Tells Forkline of the sessions that it starts'};
	writeWhole(hooksPath(), describeHooks());
	writeWhole(manifestPath(), JSON.stringify(manifest));
	return [
		`${change} ${extensionFolder()}`,
		'Gemini sessions that Forkline starts from now on give status and receipts',
	];
}

export async function uninstall(): Promise<string[]> {
	const wasInstalled = isInstalled();
	remove(extensionFolder());
	return wasInstalled ? [`Removed ${extensionFolder()}`] : [];
}
