import {join} from 'node:path';
import * as z from 'zod/mini';
import {ForklineError} from '../../errors.js';
import {readAsset} from '../../system/assets.js';
import {parseJson, remove, writeWhole} from '../../system/files.js';
import {stateHome} from '../../system/home.js';
import {runClaude} from './cli.js';
import {writePlugin} from './plugin.js';

export const pluginId = 'forkline@forkline';

export const marketplaceFolder = () => join(stateHome(), 'marketplace');

async function plugin(...args: string[]): Promise<string> {
	const {failed, stdout, stderr} = await runClaude(['plugin', ...args]);
	if (!failed) return stdout;
	throw new ForklineError(
		'setup-failed',
		`\`claude plugin ${args.join(' ')}\` failed: ${stderr || stdout}`,
		'mend that, then run it again; it is safe to repeat',
	);
}

export async function installedPlugin() {
	const listed = parseJson(
		await plugin('list', '--json'),
		z.array(z.object({id: z.string(), version: z.optional(z.string()), enabled: z.optional(z.boolean())})),
	);
	return listed?.find(({id}) => id === pluginId);
}

async function knownMarketplace() {
	const listed = parseJson(
		await plugin('marketplace', 'list', '--json'),
		z.array(z.object({name: z.string(), path: z.optional(z.string())})),
	);
	return listed?.find(({name}) => name === 'forkline');
}

/** Installs the plugin by Claude Code's own commands, from a marketplace that is a folder of Forkline's. */
export async function installForAllSessions(): Promise<void> {
	writePlugin(join(marketplaceFolder(), 'plugin'));
	writeWhole(join(marketplaceFolder(), '.claude-plugin', 'marketplace.json'), readAsset('marketplace.json'));
	if ((await knownMarketplace())?.path !== marketplaceFolder()) await plugin('marketplace', 'add', marketplaceFolder());
	const installed = await installedPlugin();
	await plugin(installed ? 'update' : 'install', pluginId, '--scope', 'user');
	if (installed?.enabled === false) await plugin('enable', pluginId, '--scope', 'user');
}

export async function removeFromAllSessions(): Promise<void> {
	if (await installedPlugin()) await plugin('uninstall', pluginId, '--scope', 'user');
	if (await knownMarketplace()) await plugin('marketplace', 'remove', 'forkline');
	remove(marketplaceFolder());
}
