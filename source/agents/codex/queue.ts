import type {Session} from '../../model/sessions/session.js';
import {run} from '../../system/run.js';
import type {Queued} from '../agent.js';
import {findProgram, requireEnvironment} from './accounts.js';

/** Codex looks at its queue every ten seconds, and at the end of a turn. */
export async function add(session: Session, conversation: string, text: string): Promise<Queued> {
	const args = ['queue', `--thread=${conversation}`, `--message=${text}`];
	const result = await run(findProgram(), args, {action: 'queue', env: requireEnvironment(session)});
	if (result.ok) return {kind: 'added'};
	// Warnings come before the error.
	const reason = result.reason.split('\n').findLast(line => /^error/i.test(line)) ?? result.reason;
	const hasRefused = result.kind === 'not-started' || result.exitCode !== undefined;
	return {kind: hasRefused ? 'refused' : 'unknown', reason};
}
