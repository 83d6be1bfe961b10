import {readJournal} from '../../model/journal.js';
import {getSession, type Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {lookUpSession} from '../sessions/look-up.js';

/** A session, and the conversations that its process went on to. */
export async function findWithSuccessors(project: Project, query: string): Promise<Session[]> {
	const {id} = await lookUpSession(project, query);
	const journal = readJournal(project);
	const ids = new Set([id]);
	for (const each of ids) ids.add(getSession(journal, each)?.successor ?? each);
	return [...ids].flatMap(each => getSession(journal, each) ?? []);
}
