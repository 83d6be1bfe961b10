import {homedir} from 'node:os';
import {join} from 'node:path';
import {version} from '../../build.js';
import {remove, tryStat, writeWhole} from '../../system/files.js';
import {receiptCommand} from '../custom.js';

/** Gemini takes no hook from its command line, so the receipt needs an extension, which is a folder here. */
export const geminiExtension = () =>
	join(process.env.GEMINI_CLI_HOME || homedir(), '.gemini', 'extensions', 'forkline');

export const hasGeminiExtension = () => tryStat(join(geminiExtension(), 'gemini-extension.json')) !== undefined;

export function installGeminiExtension(): void {
	const hooks = {BeforeAgent: [{hooks: [{name: 'forkline-receipt', type: 'command', command: receiptCommand()}]}]};
	writeWhole(join(geminiExtension(), 'hooks', 'hooks.json'), JSON.stringify({hooks}));
	writeWhole(
		join(geminiExtension(), 'gemini-extension.json'),
		JSON.stringify({name: 'forkline', version, description: 'Tells Forkline that a first line has arrived'}),
	);
}

export const removeGeminiExtension = () => remove(geminiExtension());
