import {join} from 'node:path';
import * as z from 'zod/mini';
import {readJson} from '../../system/files.js';

const schema = z.object({env: z.record(z.string(), z.unknown())});

/** The variables that Claude Code sets for itself from the user's and the project's settings, whatever the shell holds. */
export function listSettingsVariables(home: string, cwd: string): string[] {
	const files = [
		join(home, 'settings.json'),
		join(cwd, '.claude/settings.json'),
		join(cwd, '.claude/settings.local.json'),
	];
	return files.flatMap(file => Object.keys(readJson(file, schema)?.env ?? {}));
}
