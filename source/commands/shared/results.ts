import type {StartView} from '../../features/sessions/wait-for-start.js';
import type {Handoff} from '../../model/handoffs/handoff.js';
import {readJournal} from '../../model/journal.js';
import type {Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {handoffView, sessionView} from '../../tracker/views.js';
import {describeStart} from '../../wording/start.js';
import {addressed} from './asker.js';
import {print} from './output.js';

export const printSession = (project: Project, session: Session, verb: string) =>
	print({session: sessionView(project, session)}, `${verb} ${addressed(session.name)} (${session.id})`);

export const startLines = (verb: string, start: StartView) => [
	describeStart(verb, start, `${addressed(start.name)} (${start.id})`),
	...start.limits.map(limit => `note: ${limit}`),
];

export const printStart = (project: Project, session: Session, start: StartView, verb: string) =>
	print({session: sessionView(project, session), start}, () => startLines(verb, start));

export function printHandoffs(project: Project, handoffs: Handoff[], verb: string, none = '') {
	const views = handoffs.map(handoff => handoffView(project, readJournal(project), handoff));
	return print({handoffs: views}, () =>
		views.length > 0 ? views.map(({id, task}) => `${verb} ${addressed(task)} (${id})`) : [none],
	);
}
