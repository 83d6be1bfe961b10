import {ForklineError} from '../../errors.js';
import {findExecutable} from '../../system/executable.js';

export function claudePath(): string {
	const name = process.env.FORKLINE_CLAUDE || 'claude';
	const path = findExecutable(name);
	if (path) return path;
	throw new ForklineError(
		'claude-missing',
		`Claude Code was not found: there is no program "${name}"`,
		'install it with `npm install --global @anthropic-ai/claude-code`, or set FORKLINE_CLAUDE to its path',
	);
}
