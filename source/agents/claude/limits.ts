import * as z from 'zod/mini';
import {ForklineError} from '../../errors.js';
import {revealFlags} from '../../store/hidden-flags.js';
import {parseJson} from '../../system/files.js';
import type {Setup} from '../diagnostics.js';
import type {Limits} from '../limits.js';
import {pickFlags, readFlagSettings, takeFlags} from './flags.js';
import {pickRestrictions} from './restrictions.js';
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

export const read: Limits['read'] = ({args, cwd, settings}) => ({
	mode: settings?.permissionMode ?? readFlagSettings(args).permissionMode,
	flags: pickRestrictions(revealFlags(args), cwd),
});

/** The mode that a session's flags or settings ask for, if they do. */
export function findStartingMode(setup: Setup): string | undefined {
	const inSettings = readLayers(setup).map(({values}) => defaultModeSchema.safeParse(values).data);
	return readFlagSettings(setup.args).permissionMode ?? inSettings.find(Boolean)?.permissions.defaultMode;
}

function chooseMode(flags: string[], sourceMode: string | undefined, root: string): string | undefined {
	const own = findStartingMode({cwd: root, args: flags});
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

export const tighten: Limits['tighten'] = (flags, limit, root) => {
	const denials = ['--disallowedTools', '--disallowed-tools', '--strict-mcp-config', '--disable-slash-commands'];
	const tools = pickFlags(limit.flags, ['--tools']);
	const given = takeFlags(pickFlags(limit.flags, ['--settings']), ['--settings']).values.get('--settings');
	const strict = parseJson(given ?? '', strictSettingsSchema);
	const settings = strict ? ['--settings', JSON.stringify(strict)] : [];
	refuseBoth('--tools', flags, tools);
	refuseBoth('--settings', flags, settings);
	return {
		flags: [...flags, ...pickFlags(limit.flags, [...denials, '--restricted']), ...tools, ...settings],
		mode: chooseMode(flags, limit.mode, root),
	};
};
