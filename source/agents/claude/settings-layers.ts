// The places that Claude Code reads its settings from. Forkline only ever reads them.

import {join, resolve} from 'node:path';
import * as z from 'zod/mini';
import {findCheckout} from '../../git/checkout.js';
import {revealFlags} from '../../store/hidden-flags.js';
import {attempt, listFolder, readJson} from '../../system/files.js';
import type {Setup} from '../diagnostics.js';
import {takeFlags} from './flags.js';
import {claudeHome} from './home.js';
import {loadSettingsFlag} from './settings.js';

export type Layer = {place: string; managed: boolean; values: Record<string, unknown>};

export const managedFolder =
	process.platform === 'darwin' ? '/Library/Application Support/ClaudeCode' : '/etc/claude-code';

function readLayer(place: string, managed = false): Layer[] {
	const values = readJson(place, z.record(z.string(), z.unknown()));
	return values && Object.keys(values).length > 0 ? [{place, managed, values}] : [];
}

/** Settings from the company's server, which Claude Code keeps a copy of, take the place of the files. */
function readManagedLayers(folder: string, home: string): Layer[] {
	const fromServer = readLayer(join(home, 'remote-settings.json'), true);
	if (fromServer.length > 0) return fromServer;
	const partsFolder = join(folder, 'managed-settings.d');
	const parts = listFolder(partsFolder).filter(name => /^[^.].*\.json$/.test(name));
	const files = [join(folder, 'managed-settings.json'), ...parts.sort().map(name => join(partsFolder, name))];
	return files.reverse().flatMap(file => readLayer(file, true));
}

function readFlagLayer(flag: string | undefined, cwd: string): Layer[] {
	const values = attempt(() => loadSettingsFlag(flag, cwd));
	if (flag === undefined || !values) return [];
	const isInline = flag.trimStart().startsWith('{');
	return [{place: isInline ? 'the --settings flag' : resolve(cwd, flag), managed: false, values}];
}

/** The settings of a session, the strongest first. */
export function readLayers({cwd, args, account}: Setup, folder = managedFolder): Layer[] {
	const {values: flags} = takeFlags(attempt(() => revealFlags(args)) ?? args, ['--settings', '--setting-sources']);
	const sources = (flags.get('--setting-sources') ?? 'user,project,local').split(',').map(name => name.trim());
	const repository = attempt(() => findCheckout(cwd)?.main) ?? cwd;
	const files = [
		{source: 'local', path: join(repository, '.claude/settings.local.json')},
		{source: 'local', path: join(cwd, '.claude/settings.local.json')},
		{source: 'project', path: join(cwd, '.claude/settings.json')},
		{source: 'user', path: join(claudeHome(account), 'settings.json')},
	];
	return [
		...readManagedLayers(folder, claudeHome(account)),
		...readFlagLayer(flags.get('--settings'), cwd),
		...files.filter(({source}) => sources.includes(source)).flatMap(({path}) => readLayer(path)),
	];
}
