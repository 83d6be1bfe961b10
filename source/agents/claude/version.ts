import {ForklineError} from '../../errors.js';
import {describeTooOld, isOlder, type Requirement, readVersion} from '../version-check.js';
import {claudePath} from './executable.js';

/** The first release whose `SessionStart` hook tells a `/branch` from a resume. */
export const oldestClaude = '2.1.214';

export const requirement: Requirement = {
	name: 'claude',
	title: 'Claude Code',
	npmPackage: '@anthropic-ai/claude-code',
	oldest: oldestClaude,
	versionLine: /(\d+\.\d+\.\d+)\S* \(Claude Code\)/,
};

/** Claude Code's version, if Forkline can work with it. */
export async function checkVersion(): Promise<string> {
	const path = claudePath();
	const version = await readVersion(path, requirement);
	if (!version.ok) {
		const cause = `${path} did not give its version: ${version.reason}`;
		throw new ForklineError('claude-broken', cause, 'install Claude Code again, or set FORKLINE_CLAUDE to its path');
	}
	if (isOlder(version.value, oldestClaude)) {
		throw new ForklineError('claude-too-old', describeTooOld(requirement, version.value), 'run `claude update`');
	}
	return version.value;
}
