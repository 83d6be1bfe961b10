import * as z from 'zod/mini';
import {findSession} from '../../model/find.js';
import {readJournal} from '../../model/journal.js';
import {getSession, type Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {idSchema} from '../../system/ids.js';
import {refresh} from '../../tracker/refresh.js';
import {listSessions} from '../../tracker/views.js';
import {defineOperation, noInput, optionalText, sessionInput} from './operation.js';

const identify = ({id, name}: Session) => ({id, name});

const loadStartWait = () => import('../../features/sessions/wait-for-start.js');

/** The selected session is asked for several times a second, so its id is tried before all names are searched. */
export function readSessionQuickly(project: Project, query: string): Session {
	const journal = readJournal(project);
	return getSession(journal, query) ?? findSession(journal, query);
}

export const sessionOperations = {
	listSessions: defineOperation(noInput, async ({project}) => listSessions(project)),

	/** A project with nothing running is passed over, since listing the processes starts a child. */
	refreshIfRunning: defineOperation(noInput, async ({project}) => {
		if (Object.keys(readJournal(project).runs).length > 0) await refresh(project);
		return null;
	}),

	newSession: defineOperation(
		z.object({
			name: optionalText,
			prompt: optionalText,
			args: z.array(z.string()),
			worktree: optionalText,
			agent: optionalText,
			request: z.optional(idSchema),
		}),
		async ({project, folder}, request) => {
			const {newSession} = await import('../../features/sessions/new.js');
			const {confirmStart, startView} = await loadStartWait();
			return startView(await confirmStart(project, newSession(project, {...request, cwd: folder}), folder));
		},
	),

	stopSession: defineOperation(sessionInput, async ({project}, {session}) => {
		const {stopSession} = await import('../../features/sessions/stop.js');
		return identify(await stopSession(project, session));
	}),

	resumeSession: defineOperation(sessionInput, async ({project}, {session}) => {
		const {resumeSession} = await import('../../features/sessions/resume.js');
		const {confirmStart, startView} = await loadStartWait();
		return startView(await confirmStart(project, resumeSession(project, session)));
	}),

	resumeAll: defineOperation(noInput, async ({project}) => {
		const {resumeAll} = await import('../../features/sessions/resume.js');
		const {confirmResumed, startView} = await loadStartWait();
		const {starts, failures} = await confirmResumed(project, await resumeAll(project));
		return {resumed: starts.map(startView), failures};
	}),

	renameSession: defineOperation(
		z.object({session: z.string(), name: z.string()}),
		async ({project}, {session, name}) => {
			const {renameSession} = await import('../../features/sessions/organise.js');
			return identify(await renameSession(project, session, name));
		},
	),

	hideSession: defineOperation(
		z.object({session: z.string(), hidden: z.boolean()}),
		async ({project}, {session, hidden}) => {
			const {hideSession} = await import('../../features/sessions/organise.js');
			return identify(await hideSession(project, session, hidden));
		},
	),

	planForgetting: defineOperation(sessionInput, async ({project}, {session}) => {
		const {planForgetting} = await import('../../features/forget/forget.js');
		return planForgetting(project, session);
	}),

	forgetSession: defineOperation(
		z.object({session: z.string(), handoffs: z.array(idSchema)}),
		async ({project}, {session, handoffs}) => {
			const {forgetSession} = await import('../../features/forget/forget.js');
			await forgetSession(project, session, handoffs);
			return null;
		},
	),

	captureScreen: defineOperation(sessionInput, async ({project}, {session}) => {
		const {captureScreen} = await import('../../features/sessions/preview.js');
		return (await captureScreen(readSessionQuickly(project, session))) ?? null;
	}),

	readLastReply: defineOperation(sessionInput, async ({project}, {session}) => {
		const {readLastReply} = await import('../../features/sessions/preview.js');
		return (await readLastReply(readSessionQuickly(project, session))) ?? null;
	}),
};
