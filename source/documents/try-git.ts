import {ForklineError} from '../errors.js';
import {fail, type Result, succeed} from '../system/run.js';

/** Turns a failure of git into a value, since a document is written and judged even when git fails. */
export async function tryGit<Value>(question: () => Promise<Value>): Promise<Result<Value>> {
	try {
		return succeed(await question());
	} catch (error) {
		if (error instanceof ForklineError && error.code === 'git-failed') return fail(error.message);
		throw error;
	}
}

/** A clause such as "git could not be asked what has changed (its reason)", on one line. */
export const gitFailureWords = (question: string, reason: string) =>
	`git could not be asked ${question} (${reason.trim().replace(/\s+/g, ' ')})`;
