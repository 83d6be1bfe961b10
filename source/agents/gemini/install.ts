// Gemini takes no hook from its command line, so Forkline's hooks are in an extension, which is a folder here.
import {join} from 'node:path';
import {version} from '../../build.js';
import {readText, remove, tryStat, writeWhole} from '../../system/files.js';
import {reportCommand} from '../hook-command.js';
import type {Silence} from '../launcher.js';
import {geminiHome} from './home.js';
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

export function explainSilence(): Silence | undefined {
	if (hasStatusHooks()) return undefined;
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
