import {appendFileSync} from 'node:fs';
import {basename} from 'node:path';
import {attempt} from './files.js';

/**
 * Notes a child process in the file that FORKLINE_DEBUG names. Call the result when the child has ended.
 * Arguments and output may hold a secret or a prompt, so `action` and `failure` must be Forkline's own words.
 */
export function logChild(program: string, action: string): (failure?: string) => void {
	const path = process.env.FORKLINE_DEBUG;
	const startedAt = Date.now();
	return failure => {
		if (!path) return;
		const entry = {
			at: new Date(startedAt).toISOString(),
			parent: process.pid,
			program: basename(program),
			action,
			milliseconds: Date.now() - startedAt,
			failure: failure ?? null,
		};
		attempt(() => appendFileSync(path, `${JSON.stringify(entry)}\n`, {mode: 0o600}));
	};
}
