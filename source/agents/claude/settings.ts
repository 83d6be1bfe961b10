import {readFileSync, renameSync} from 'node:fs';
import {resolve} from 'node:path';
import * as z from 'zod/mini';
import {ForklineError} from '../../errors.js';
import {maskFlags} from '../../store/hidden-flags.js';
import {attempt, parseJson, readJson, writeWhole} from '../../system/files.js';
import {decodeText} from '../../text/decode.js';

const rulesSchema = z.optional(z.array(z.string()));

const settingsSchema = z.looseObject({
	env: z.optional(z.record(z.string(), z.unknown())),
	permissions: z.optional(z.looseObject({allow: rulesSchema, ask: rulesSchema})),
	sandbox: z.optional(z.looseObject({})),
});

export type ClaudeSettings = z.infer<typeof settingsSchema>;

/** Claude Code takes one `--settings`, so the user's own, inline or a file, is merged into Forkline's. */
export function loadSettingsFlag(value: string | undefined, cwd: string): ClaudeSettings {
	if (value === undefined) return {};
	const isInline = value.trimStart().startsWith('{');
	const text = isInline ? value : attempt(() => decodeText(readFileSync(resolve(cwd, value))));
	const settings = parseJson(text ?? '', settingsSchema);
	if (settings) return settings;
	throw new ForklineError(
		'bad-flags',
		`${isInline ? 'the value of --settings' : maskFlags(['--settings', value]).join(' ')} is not a readable JSON object`,
		'mend it, or leave the flag out',
	);
}

/** An allow rule for one file, or for all under a folder. Rules are gitignore patterns, so a path is escaped. */
export function readRule(path: string, under = false): string {
	const pattern = path.replace(/[\\*?[\]]/g, '\\$&');
	return `Read(/${pattern.replace(/[\\()]/g, '\\$&')}${under ? '/**' : ''})`;
}

/** Puts the whole environment in a settings file, and keeps what it held for `takeEnvironmentOut`. */
export function putEnvironmentIn(path: string, environment: Record<string, string>): void {
	const settings = readJson(path, settingsSchema) ?? {};
	writeWhole(`${path}.lasting`, JSON.stringify(settings));
	writeWhole(path, JSON.stringify({...settings, env: {...environment, ...settings.env}}));
}

export function takeEnvironmentOut(path: string): void {
	attempt(() => renameSync(`${path}.lasting`, path));
}
