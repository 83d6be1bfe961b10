// Installs the plugin by Claude Code's own commands, from a marketplace that is a folder of Forkline's.

import {join} from 'node:path';
import * as z from 'zod/mini';
import {build} from '../../build.js';
import {ForklineError} from '../../errors.js';
import {readAsset} from '../../system/assets.js';
import {parseJson, remove, tryStat, writeWhole} from '../../system/files.js';
import {stateHome} from '../../system/home.js';
import {checkVersion, runClaude, skipToList} from './cli.js';
import {claudeHome} from './home.js';
import {writePlugin} from './plugin.js';

const pluginId = 'forkline@forkline';
const marketplaceFolder = () => join(stateHome(), 'marketplace');
const claudesRecords = () => `${join(claudeHome(), 'settings.json')} and ${join(claudeHome(), 'plugins')}`;

const pluginsSchema = z.array(
	z.object({id: z.string(), version: z.optional(z.string()), enabled: z.optional(z.boolean())}),
);
const marketplacesSchema = z.array(z.object({name: z.string(), path: z.optional(z.string())}));

async function runPluginCommand(...args: string[]): Promise<string> {
	const result = await runClaude(['plugin', ...args]);
	if (result.ok) return result.value;
	throw new ForklineError(
		'setup-failed',
		`\`claude plugin ${args.join(' ')}\` failed: ${result.stderr || result.stdout.trim() || result.reason}`,
		'mend that, then run it again; it is safe to repeat',
	);
}

async function findInstalledPlugin() {
	const plugins = parseJson(skipToList(await runPluginCommand('list', '--json')), pluginsSchema);
	return plugins?.find(({id}) => id === pluginId);
}

async function findMarketplace() {
	const marketplaces = parseJson(
		skipToList(await runPluginCommand('marketplace', 'list', '--json')),
		marketplacesSchema,
	);
	return marketplaces?.find(({name}) => name === 'forkline');
}

export async function installedBuild(): Promise<string | undefined> {
	return tryStat(marketplaceFolder()) ? (await findInstalledPlugin())?.version : undefined;
}

export async function install(): Promise<string[]> {
	await checkVersion();
	const before = await findInstalledPlugin();
	const folder = marketplaceFolder();
	writePlugin(join(folder, 'plugin'));
	writeWhole(join(folder, '.claude-plugin', 'marketplace.json'), readAsset('marketplace.json'));
	if ((await findMarketplace())?.path !== folder) await runPluginCommand('marketplace', 'add', folder);

	const installed = await findInstalledPlugin();
	await runPluginCommand(installed ? 'update' : 'install', pluginId, '--scope', 'user');
	if (installed?.enabled === false) await runPluginCommand('enable', pluginId, '--scope', 'user');

	if (before?.version === build && before.enabled !== false) return [];
	return [
		`Wrote a local plugin marketplace to ${folder}`,
		`Had Claude Code ${before ? 'update' : 'install'} ${pluginId} for this user, which it records in ${claudesRecords()}`,
		"New Claude sessions get Forkline's hooks, skills and MCP tools, and may use those tools without asking",
	];
}

export async function uninstall(): Promise<string[]> {
	const installed = await findInstalledPlugin();
	if (installed) await runPluginCommand('uninstall', pluginId, '--scope', 'user');
	if (await findMarketplace()) await runPluginCommand('marketplace', 'remove', 'forkline');
	remove(marketplaceFolder());
	if (!installed) return [];
	return [
		`Had Claude Code remove ${pluginId} and its marketplace from ${claudesRecords()}`,
		'Sessions and handoffs are kept',
	];
}
