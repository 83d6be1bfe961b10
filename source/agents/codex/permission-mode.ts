// A session's permission mode is three words: its sandbox, when it asks, and who answers. "read-only on-request user".
import * as z from 'zod/mini';
import {ForklineError} from '../../errors.js';
import {parseJson, tryStat} from '../../system/files.js';
import {readRawLines} from '../../system/json-lines.js';

const settingsSchema = z.object({
	approval_policy: z.catch(z.string(), 'custom'),
	approvals_reviewer: z.catch(z.string(), 'user'),
	active_permission_profile: z.nullish(z.object({id: z.string()})),
	permission_profile: z.object({
		type: z.string(),
		file_system: z.optional(z.object({entries: z.optional(z.array(z.object({access: z.string()})))})),
	}),
});

const recordSchema = z.object({payload: z.union([z.object({thread_settings: settingsSchema}), settingsSchema])});

/** A profile of the user's own goes by its name, after this. */
const ownProfile = 'profile:';

function nameSandbox({active_permission_profile: active, permission_profile: profile}: z.infer<typeof settingsSchema>) {
	if (active && !active.id.startsWith(':')) return `${ownProfile}${encodeURIComponent(active.id)}`;
	if (profile.type === 'disabled') return 'danger-full-access';
	return profile.file_system?.entries?.some(({access}) => access === 'write') ? 'workspace-write' : 'read-only';
}

function readLastMode(path: string, from: number): string | undefined {
	let mode: string | undefined;
	for (const {bytes} of readRawLines(path, from)) {
		if (!bytes || !/"(turn_context|thread_settings_applied)"/.test(bytes.toString('utf8', 0, 200))) continue;
		const payload = parseJson(bytes.toString(), recordSchema)?.payload;
		const settings = payload && ('thread_settings' in payload ? payload.thread_settings : payload);
		if (settings) mode = [nameSandbox(settings), settings.approval_policy, settings.approvals_reviewer].join(' ');
	}
	return mode;
}

/** Codex saves the permissions at each turn, and at once when the user changes them. */
export function readPermissionMode(path: string): string | undefined {
	const size = tryStat(path)?.size ?? 0;
	if (size === 0) return undefined;
	return readLastMode(path, Math.max(0, size - 1024 * 1024)) ?? readLastMode(path, 0);
}

/** What gives a launch this mode. Only `--config` can name a profile or a reviewer. */
export function choosePermissionFlags(mode: string | undefined, byConfigFlag: boolean): string[] {
	if (mode === undefined) return [];
	const [sandbox = '', approval, reviewer = 'user'] = mode.split(' ');
	const flags = approval === 'on-request' || approval === 'never' ? ['--ask-for-approval', approval] : [];
	if (byConfigFlag) flags.push('--config', `approvals_reviewer=${JSON.stringify(reviewer)}`);
	if (!sandbox.startsWith(ownProfile)) return ['--sandbox', sandbox, ...flags];

	const name = JSON.stringify(decodeURIComponent(sandbox.slice(ownProfile.length)));
	if (byConfigFlag) return ['--config', `default_permissions=${name}`, ...flags];
	throw new ForklineError(
		'launch-failed',
		`this Codex cannot be started with the permission profile ${name}, which the session had`,
		'start a session with `forkline new --agent codex`, or fork to another agent',
	);
}
