// The set-up commands that this process runs, for whichever way in wants to show them.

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

/** Call the result to stop. */
export function watchSetups(listener: (setups: SetupProgress[]) => void): () => void {
	listeners.add(listener);
	return () => listeners.delete(listener);
}

export function waitForSetupReport(): Promise<SetupProgress[]> {
	return new Promise(resolve => {
		const stop = watchSetups(setups => {
			stop();
			resolve(setups);
		});
	});
}
