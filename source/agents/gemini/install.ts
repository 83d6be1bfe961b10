import {homedir} from 'node:os';
import {join} from 'node:path';
import {version} from '../../build.js';
import {remove, tryStat, writeWhole} from '../../system/files.js';
import {receiptCommand} from '../receipt-hook.js';

/** Gemini takes no hook from its command line, so the receipt needs an extension, which is a folder here. */
const extensionFolder = () => join(process.env.GEMINI_CLI_HOME || homedir(), '.gemini', 'extensions', 'forkline');

const manifestPath = () => join(extensionFolder(), 'gemini-extension.json');

const isInstalled = () => tryStat(manifestPath()) !== undefined;

export async function install(): Promise<string[]> {
	const wasInstalled = isInstalled();
	const hooks = {BeforeAgent: [{hooks: [{name: 'forkline-receipt', type: 'command', command: receiptCommand()}]}]};
	const manifest = {name: 'forkline', version, description: 'Tells Forkline that a first line has arrived'};
	writeWhole(join(extensionFolder(), 'hooks', 'hooks.json'), JSON.stringify({hooks}));
	writeWhole(manifestPath(), JSON.stringify(manifest));
	return wasInstalled ? [] : [`Wrote a Gemini extension with one hook, for receipts, to ${extensionFolder()}`];
}

export async function uninstall(): Promise<string[]> {
	const wasInstalled = isInstalled();
	remove(extensionFolder());
	return wasInstalled ? [`Removed ${extensionFolder()}`] : [];
}
