import {readSession} from '../../model/find.js';
import {changeJournal, record} from '../../model/journal.js';
import {chosenName} from '../../model/sessions/names.js';
import type {Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {lookUpSession} from './look-up.js';

export async function renameSession(project: Project, query: string, name: string): Promise<Session> {
	const {id} = await lookUpSession(project, query);
	await changeJournal(project, journal =>
		record(project, {type: 'session.renamed', session: id, name: chosenName(journal, name, id)}),
	);
	return readSession(project, id);
}

export async function hideSession(project: Project, query: string, hidden: boolean): Promise<Session> {
	const {id} = await lookUpSession(project, query);
	record(project, {type: 'session.hidden', session: id, hidden});
	return readSession(project, id);
}
