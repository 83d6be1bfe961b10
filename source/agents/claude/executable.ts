import {ForklineError} from '../../errors.js';
import {findExecutable} from '../../system/executable.js';

const programName = (environment: NodeJS.ProcessEnv) => environment.FORKLINE_CLAUDE || 'claude';

export const findClaude = (environment = process.env) => findExecutable(programName(environment));

export function claudePath(environment = process.env): string {
	const path = findClaude(environment);
	if (path) return path;
	throw new ForklineError(
		'claude-missing',
		`Claude Code was not found: there is no program "${programName(environment)}"`,
		'install it with `npm install --global @anthropic-ai/claude-code`, or set FORKLINE_CLAUDE to its path',
	);
}
