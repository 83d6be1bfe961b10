import {join} from 'node:path';
import {claudeHome} from '../../agents/claude/home.js';
import {
	installedPlugin,
	installForAllSessions,
	marketplaceFolder,
	pluginId,
	removeFromAllSessions,
} from '../../agents/claude/install.js';
import {installPlugin} from '../../agents/claude/plugin.js';
import {checkClaude} from '../../agents/claude/version.js';
import {
	geminiExtension,
	hasGeminiExtension,
	installGeminiExtension,
	removeGeminiExtension,
} from '../../agents/gemini/install.js';
import {build} from '../../build.js';

const places = () => `${join(claudeHome(), 'settings.json')} and ${join(claudeHome(), 'plugins')}`;

/** Returns what it changed. */
export async function setUp(): Promise<string[]> {
	await checkClaude();
	installPlugin();
	const before = await installedPlugin();
	await installForAllSessions();
	if (before?.version === build && before.enabled !== false) return [];
	return [
		`Wrote a local plugin marketplace to ${marketplaceFolder()}`,
		`Had Claude Code ${before ? 'update' : 'install'} ${pluginId} for this user, which it records in ${places()}`,
		"New Claude sessions get Forkline's hooks, skills and MCP tools, and may use those tools without asking",
	];
}

export async function undoSetUp(): Promise<string[]> {
	const before = await installedPlugin();
	await removeFromAllSessions();
	return before
		? [`Had Claude Code remove ${pluginId} and its marketplace from ${places()}`, 'Sessions and handoffs are kept']
		: [];
}

export function setUpGemini(undo: boolean): string[] {
	const before = hasGeminiExtension();
	if (undo) {
		removeGeminiExtension();
		return before ? [`Removed ${geminiExtension()}`] : [];
	}
	installPlugin();
	installGeminiExtension();
	return before ? [] : [`Wrote a Gemini extension with one hook, for receipts, to ${geminiExtension()}`];
}
