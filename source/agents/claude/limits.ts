import * as z from 'zod/mini';
import {ForklineError} from '../../errors.js';
import {revealFlags} from '../../store/hidden-flags.js';
import {parseJson} from '../../system/files.js';
import type {Setup} from '../diagnostics.js';
import type {Limits} from '../limits.js';
import {pickFlags, readFlagSettings, takeFlags} from './flags.js';
import {placeRules, readPortableRules} from './portable-rules.js';
import {loadAnchoredSettings, pickRestrictions} from './restrictions.js';
import {loadSettingsFlag} from './settings.js';
import {readLayers} from './settings-layers.js';

/** From the strictest to the loosest. */
const modes = ['plan', 'dontAsk', 'default', 'acceptEdits', 'auto', 'bypassPermissions'];

export const rankMode = (mode = 'default') => modes.indexOf(modes.includes(mode) ? mode : 'default');

const rules = z.optional(z.array(z.string()));

/** All else in the source's settings is dropped, since it could run or allow something. */
const strictSettingsSchema = z.object({
	permissions: z.optional(
		z.object({deny: rules, ask: rules, disableBypassPermissionsMode: z.optional(z.literal('disable'))}),
	),
	sandbox: z.catch(z.optional(z.object({enabled: z.literal(true)})), undefined),
});

const defaultModeSchema = z.object({permissions: z.object({defaultMode: z.string()})});

const findSettingsFlag = (flags: readonly string[]) =>
	takeFlags(pickFlags(flags, ['--settings']), ['--settings']).values.get('--settings');

export const read: Limits['read'] = ({args: hidden, cwd, account, settings}) => {
	const args = revealFlags(hidden);
	const restrictions = pickRestrictions(args, cwd);
	const given = loadSettingsFlag(findSettingsFlag(restrictions), cwd);
	const rules = readPortableRules({args, cwd, account});
	const all = JSON.stringify({...given, permissions: {...given.permissions, ...rules}});
	const hasRules = rules.deny.length + rules.ask.length > 0;
	return {
		mode: settings?.permissionMode ?? readFlagSettings(args).permissionMode,
		flags: hasRules ? [...takeFlags(restrictions, ['--settings']).rest, '--settings', all] : restrictions,
	};
};

/** The mode that a session's flags or settings ask for, if they do. */
export function findStartingMode(setup: Setup): string | undefined {
	const inSettings = readLayers(setup).map(({values}) => defaultModeSchema.safeParse(values).data);
	return readFlagSettings(setup.args).permissionMode ?? inSettings.find(Boolean)?.permissions.defaultMode;
}

function chooseMode(flags: string[], sourceMode: string | undefined, cwd: string): string | undefined {
	const own = findStartingMode({cwd, args: flags});
	// Left to itself, Claude Code starts in nothing looser than auto.
	if (own === undefined && rankMode(sourceMode) >= rankMode('auto')) return undefined;
	return modes[Math.min(rankMode(own), rankMode(sourceMode))];
}

/** Claude Code takes the last of these flags, so the source's would undo this machine's own. */
function refuseBoth(flag: string, own: string[], sources: string[]): void {
	if (sources.length === 0 || !own.some(word => word.split('=')[0] === flag)) return;
	throw new ForklineError(
		'bad-flags',
		`its source is restricted by ${flag}, and the receiver would be given another ${flag} here`,
		`leave ${flag} out of the command and of this machine's \`claudeArgs\` setting`,
	);
}

/** Claude Code takes one `--settings`, so the source's join this machine's own. */
function joinSettings(flags: string[], strict: z.infer<typeof strictSettingsSchema>, cwd: string): string[] {
	const own = loadAnchoredSettings(findSettingsFlag(flags), cwd);
	const ownRules = strictSettingsSchema.safeParse(own).data?.permissions;
	const join = (kind: 'deny' | 'ask') => {
		const all = new Set([...(ownRules?.[kind] ?? []), ...placeRules(strict.permissions?.[kind] ?? [], cwd)]);
		return all.size > 0 ? [...all] : undefined;
	};
	const permissions = {...own.permissions, ...strict.permissions, deny: join('deny'), ask: join('ask')};
	const sandbox = strict.sandbox ? {...own.sandbox, ...strict.sandbox} : own.sandbox;
	return [...takeFlags(flags, ['--settings']).rest, '--settings', JSON.stringify({...own, permissions, sandbox})];
}

export const tighten: Limits['tighten'] = (flags, limit, cwd) => {
	const denials = ['--disallowedTools', '--disallowed-tools', '--strict-mcp-config', '--disable-slash-commands'];
	const tools = pickFlags(limit.flags, ['--tools']);
	refuseBoth('--tools', flags, tools);
	const limited = [...flags, ...pickFlags(limit.flags, [...denials, '--restricted']), ...tools];
	const strict = parseJson(findSettingsFlag(limit.flags) ?? '', strictSettingsSchema);
	return {flags: strict ? joinSettings(limited, strict, cwd) : limited, mode: chooseMode(flags, limit.mode, cwd)};
};
