import {ForklineError} from '../../errors.js';
import {findExecutable} from '../../system/executable.js';

const programName = () => process.env.FORKLINE_CLAUDE || 'claude';

export const findClaude = () => findExecutable(programName());

export function claudePath(): string {
	const path = findClaude();
	if (path) return path;
	throw new ForklineError(
		'claude-missing',
		`Claude Code was not found: there is no program "${programName()}"`,
		'install it with `npm install --global @anthropic-ai/claude-code`, or set FORKLINE_CLAUDE to its path',
	);
}
