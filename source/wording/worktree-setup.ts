import type {SetupProgress} from '../features/worktrees/setup-progress.js';

export function describeSetup({branch, command, seconds, line}: SetupProgress): string {
	return `Setting up ${branch}, ${seconds} s: ${line ?? command}`;
}
