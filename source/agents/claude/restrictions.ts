// The flags that limit what a session may do. Its scribe, its receivers and its resumes must be held to them too.
import {dirname, resolve} from 'node:path';
import * as z from 'zod/mini';
import {attempt} from '../../system/files.js';
import {pickFlags, takeFlags} from './flags.js';
import {type ClaudeSettings, loadSettingsFlag} from './settings.js';

export const restrictingFlags =
	`--disallowedTools --disallowed-tools --tools --restricted --setting-sources --strict-mcp-config
	--disable-slash-commands`.split(/\s+/);

const rulesSchema = z.catch(z.optional(z.array(z.string())), undefined);

export const toPattern = (path: string) => path.replace(/[\\*?[\]]/g, '\\$&').replace(/[\\()]/g, '\\$&');

/** A rule's `/path` starts at the folder of its settings file, so it is made absolute before the rule leaves that file. */
export function anchorRules(rules: unknown, folder: string): string[] | undefined {
	const pattern = toPattern(folder);
	return rulesSchema
		.parse(rules)
		?.map(rule => rule.replace(/^(Read|Edit|Write)\(\/(?!\/)/, start => `${start}${pattern}/`));
}

/** The settings of a `--settings` flag, whose deny and ask rules mean the same wherever they are written. */
export function loadAnchoredSettings(value: string | undefined, cwd: string): ClaudeSettings {
	const settings = loadSettingsFlag(value, cwd);
	if (value === undefined || !settings.permissions) return settings;
	const folder = value.trimStart().startsWith('{') ? cwd : dirname(resolve(cwd, value));
	const {deny, ask} = settings.permissions;
	return {
		...settings,
		permissions: {...settings.permissions, deny: anchorRules(deny, folder), ask: anchorRules(ask, folder)},
	};
}

/** Of a command line, only what restricts. Settings are copied, since their file may go, and lose all else, which may be secret. */
export function pickRestrictions(flags: readonly string[], cwd: string): string[] {
	const value = takeFlags(pickFlags(flags, ['--settings']), ['--settings']).values.get('--settings');
	const {permissions, sandbox} = attempt(() => loadAnchoredSettings(value, cwd)) ?? {};
	const {deny, ask, disableBypassPermissionsMode} = permissions ?? {};
	const limits = {permissions: {deny, ask, disableBypassPermissionsMode}, sandbox};
	const hasLimits = deny || ask || disableBypassPermissionsMode || sandbox;
	return [...pickFlags(flags, restrictingFlags), ...(hasLimits ? ['--settings', JSON.stringify(limits)] : [])];
}
