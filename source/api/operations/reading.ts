import {defineOperation, sessionInput} from './operation.js';
import {readSessionQuickly} from './sessions.js';

export const readingOperations = {
	readDiff: defineOperation(sessionInput, async ({project}, input) => {
		const {readDiff} = await import('../../features/worktrees/diff.js');
		const session = readSessionQuickly(project, input.session);
		const {lines, branch} = await readDiff(session, true);
		return {name: session.name, uncommitted: lines, committed: branch ?? null};
	}),
};
