// Records the account of a process that has just been tied to a session, and the flags that restrict it.

import type {SeenProcess} from '../agents/accounts.js';
import {getAgent} from '../agents/registry.js';
import {type Fact, type Journal, readJournal, record} from '../model/journal.js';
import type {Account} from '../model/sessions/facts.js';
import {isLaunchedRun, type Session, sessionOfProcess} from '../model/sessions/session.js';
import {hideFlags} from '../store/hidden-flags.js';
import type {Project} from '../store/project.js';
import type {ProcessSighting} from './identify.js';

/** Nothing, if the session has that account already. */
export function signInFacts(session: Session, account: Account): Fact[] {
	const isSame = JSON.stringify(session.account) === JSON.stringify(account);
	return isSame ? [] : [{type: 'session.signed-in', session: session.id, account}];
}

const holdsInOrder = (flags: readonly string[], part: readonly string[]) =>
	`\0${flags.join('\0')}\0`.includes(`\0${part.join('\0')}\0`);

/** Call it under the journal's lock. `before` is the journal as it was before the sighting was recorded. */
export async function recordSurroundings(
	project: Project,
	before: Journal,
	sighting: ProcessSighting,
	seenBy: Pick<SeenProcess, 'isCaller' | 'listedUnder'>,
): Promise<void> {
	const {process, address, cwd, origin} = sighting;
	const session = sessionOfProcess(readJournal(project), process);
	const accounts = await getAgent(sighting.agent).accounts?.();
	if (!session?.run || !accounts) return;
	const seen = {pid: process.pid, cwd, job: address?.host === 'background' ? address.job : undefined, ...seenBy};
	const isLaunched = isLaunchedRun(session.run.id);

	// A process keeps its account from one conversation to the next. A launch, a move or a copy has given it the session's.
	const known = sessionOfProcess(before, process)?.account ?? (isLaunched || origin ? session.account : undefined);
	const account = known && !known.isPartial ? known : accounts.readAccount(seen);
	record(project, ...signInFacts(session, seenBy.isCaller ? accounts.correctByHook(account) : account));

	const args = isLaunched || origin ? [] : hideFlags(project, accounts.readRestrictions(seen));
	if (args.length === 0 || holdsInOrder(session.args, args)) return;
	record(project, {type: 'session.restricted', session: session.id, args});
}
