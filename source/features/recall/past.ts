import {builtInAgents, storedName} from '../../agents/registry.js';
import {explain} from '../../errors.js';
import {worktreeFolders} from '../../git/checkout.js';
import {knownConversations, readJournal} from '../../model/journal.js';
import type {Session} from '../../model/sessions/session.js';
import {findProjectRoot, type Project} from '../../store/project.js';
import {attempt} from '../../system/files.js';

/** Conversations that the journal does not have, as sessions that are named by their agents' ids. */
async function listUnrecorded(project: Project): Promise<Session[]> {
	const folders = [project.root, ...worktreeFolders(project.root)];
	const known = knownConversations(readJournal(project));
	const sessions: Session[] = [];
	for (const agent of builtInAgents) {
		for (const {id, transcript, cwd, at} of (await agent.transcripts?.())?.listPast(folders, known) ?? []) {
			if (attempt(() => findProjectRoot(cwd)) !== project.root) continue;
			const conversations = [{id, transcript}];
			sessions.push({
				id,
				name: id,
				cwd,
				agent: storedName(agent),
				args: [],
				createdAt: at,
				changedAt: at,
				conversations,
			});
		}
	}
	return sessions;
}

const cannotRecord = ['disk-full', 'read-only', 'permission', 'busy'];

/** Imports the project's past conversations. Returns those that could not be recorded, as on a full disk. */
export async function takeInPast(project: Project): Promise<Session[]> {
	if ((await listUnrecorded(project)).length === 0) return [];
	try {
		await (await import('../sessions/import-past.js')).importPast(project);
	} catch (error) {
		if (!cannotRecord.includes(explain(error).code)) throw error;
	}
	return listUnrecorded(project);
}
