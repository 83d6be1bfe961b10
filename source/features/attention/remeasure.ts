// A compaction or a rewind changes a session's figures between two turns, and no hook follows it once it is saved.

import {join} from 'node:path';
import {findSavedConversation, getAgent} from '../../agents/registry.js';
import {readJournal, record} from '../../model/journal.js';
import {isNearCompaction} from '../../model/sessions/attention.js';
import {readRunStatus} from '../../model/sessions/run-status.js';
import {runningSessions, type Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {attempt, readText, tryStat, writeWhole} from '../../system/files.js';
import {countUsage, traceOriginal} from './usage.js';

/** Records the size of the context as the transcript now has it, and the tokens that it took to get there. */
export async function remeasure(project: Project, session: Session): Promise<void> {
	const transcript = (await findSavedConversation(session))?.transcript;
	const last = attempt(() => transcript?.lastEvent(({kind}) => kind === 'usage' || kind === 'summary'));
	const usage = last?.kind === 'usage' ? last : undefined;
	// Where a compaction saves no figure, the size is not known until the next turn.
	const tokens = usage?.tokens ?? 0;
	// The first figure comes from a hook, which also knows the window.
	const {context} = session;
	if (last && context && tokens !== context.tokens)
		record(project, {
			type: 'session.measured',
			session: session.id,
			tokens,
			window: usage?.window ?? context.window,
			compactsAt: context.compactsAt,
			isNear: session.nearlyFull === 'unseen' && isNearCompaction({...context, tokens}),
		});
	await countUsage(project, session.id);
}

/** An agent that has no list of its processes may go on in another file, and no hook names that before the next turn. */
async function findPath(session: Session): Promise<string | undefined> {
	if (getAgent(session.agent).processes) return session.conversations[0]?.transcript;
	return (await findSavedConversation(session))?.transcript.path;
}

/** Without hooks nothing is counted, but a copy still gets its source. One look at its transcript settles that. */
async function traceUnhooked(project: Project, session: Session, sizePath: string): Promise<void> {
	if (session.source || tryStat(sizePath) || !(await findSavedConversation(session))) return;
	writeWhole(sizePath, '');
	await traceOriginal(project, session);
}

/** A transcript that has not grown is not read. */
export async function remeasureIdle(project: Project): Promise<void> {
	for (const session of runningSessions(readJournal(project))) {
		const {id, run, prompted} = session;
		const sizePath = join(project.store, 'usage', `${id}.size`);
		if (run?.bound && !run.hooked) await traceUnhooked(project, session, sizePath);
		if (!run?.hooked || !prompted || readRunStatus(project.store, run.id)?.status !== 'idle') continue;
		const path = await findPath(session);
		const size = String((path && tryStat(path)?.size) || '');
		if (size === (readText(sizePath) ?? '')) continue;
		writeWhole(sizePath, size);
		await remeasure(project, session);
	}
}
