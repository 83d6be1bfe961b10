// The set-up commands that this process runs, for whichever way in wants to show them.
import type {Context} from '../../operation.js';

/** `line` is the last one that the command has printed. */
export type SetupProgress = {branch: string; command: string; seconds: number; line: string | null};

const running = new Map<string, SetupProgress>();
const listeners = new Set<(setups: SetupProgress[]) => void>();

/** With no progress, the worktree's set-up has ended. */
export function reportSetup(path: string, progress: SetupProgress | undefined): void {
	if (progress) running.set(path, progress);
	else running.delete(path);
	for (const listener of listeners) listener([...running.values()]);
}

function describeSetup({branch, command, seconds, line}: SetupProgress): string {
	return `Setting up ${branch}, ${seconds} s: ${line ?? command}`;
}

/** Shows how the set-up of each new worktree stands, while a step runs. */
export function withSetupProgress<Result>({progress}: Context, step: () => Promise<Result>): Promise<Result> {
	function show(setups: SetupProgress[]): void {
		progress(setups.map(describeSetup).join(' · '), setups[0] && `Running ${setups[0].command} in the new worktree`);
	}
	listeners.add(show);
	return step().finally(() => listeners.delete(show));
}
