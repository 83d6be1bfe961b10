import {type SetupProgress, watchSetups} from '../../features/worktrees/setup-progress.js';
import {printable} from '../../text/printable.js';
import {describeSetup} from '../../wording/worktree-setup.js';
import {remark, wantsJson} from './output.js';

/** Wrapping is off while the line is written, so that the terminal cuts it to its width. */
const rewriteLine = (text: string) => process.stderr.write(`\r\u001b[K\u001b[?7l${printable(text)}\u001b[?7h`);

/** Says that a set-up command runs, and at a terminal keeps its latest line in sight. */
export function showSetupProgress(): void {
	let isAnnounced = false;

	function show(setup: SetupProgress | undefined): void {
		if (setup && !isAnnounced && !wantsJson()) remark(`Running ${setup.command} in the new worktree`);
		isAnnounced = true;
		if (process.stderr.isTTY) rewriteLine(setup ? describeSetup(setup) : '');
	}

	watchSetups(([setup]) => show(setup));
}
