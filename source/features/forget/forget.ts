// Forgets a session: one record takes it out of every view, and then its text is erased. Each step can be run twice.

import * as z from 'zod/mini';
import {findSavedConversation} from '../../agents/registry.js';
import {ForklineError} from '../../errors.js';
import {hint, runStep, step} from '../../hints.js';
import {keptHandoffs} from '../../model/find.js';
import {documentExists, type Handoff} from '../../model/handoffs/handoff.js';
import {changeJournal, type Journal, readJournal, record} from '../../model/journal.js';
import {getLineSession} from '../../model/line-of-work.js';
import {readMessages} from '../../model/messages/message-log.js';
import {readOutbox} from '../../model/messages/outbox.js';
import type {Session} from '../../model/sessions/session.js';
import {operation, sessionField, yesField} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import type {Project} from '../../store/project.js';
import {idSchema} from '../../system/ids.js';
import {count} from '../../text/template.js';
import {settleRuns} from '../../tracker/runs.js';
import {tellAttached} from '../attention/tell.js';
import {killScribe, runningScribe} from '../handoffs/end-fork.js';
import {lookUpSession, sessionArgument} from '../sessions/look-up.js';
import {erase, quotesSession} from './erase.js';

type ForgetPlan = {
	session: {id: string; name: string};
	handoffs: {id: string; path: string}[];
	/** How many messages it sent or was sent. */
	messages: number;
	/** What may hold its text, and is not Forkline's to change. A branch's conversation starts with a copy of its source's. */
	kept: {transcripts: string[]; documents: string[]; branches: string[]};
};

export const listUnfinished = (journal: Journal) => Object.values(journal.forgotten).filter(({name}) => name !== '');

const listOwnHandoffs = (journal: Journal, id: string) =>
	Object.values(journal.handoffs).filter(({source}) => source === id);

const isDeleted = ({stored, pruned}: Handoff) => stored && !pruned;

/** A session whose forgetting was cut off is found too, unless another has taken its name. */
async function findSession(project: Project, query: string): Promise<Session> {
	const journal = readJournal(project);
	const isTaken = Object.values(journal.sessions).some(({name}) => name === query);
	const unfinished = isTaken ? undefined : listUnfinished(journal).find(({name}) => name === query);
	const known = Object.hasOwn(journal.forgotten, query) ? journal.forgotten[query] : unfinished;
	return known ?? lookUpSession(project, query);
}

function refuseIfRunning(session: Session): void {
	if (!session.run) return;
	const advice = hint`${runStep('stop', {session: sessionArgument(session)})} first`;
	throw new ForklineError('running', `"${session.name}" is running, and would go on being recorded`, advice);
}

function countMessages(project: Project, id: string): number {
	const here = Object.values(readMessages(project).messages).filter(({to, from}) => to === id || from.session === id);
	return here.length + readOutbox(project).filter(({from}) => from.session === id).length;
}

/** The session and all that came after it on any line of work. A session is recorded after its source. */
function listLater(journal: Journal, id: string): Set<string | undefined> {
	const all = [...Object.values(journal.sessions), ...Object.values(journal.forgotten)];
	const later = new Set<string | undefined>([id, ...listOwnHandoffs(journal, id).flatMap(({receivers}) => receivers)]);
	for (const session of all.sort((one, other) => one.createdAt - other.createdAt))
		if (session.source && later.has(session.source.session)) later.add(session.id);
	return later;
}

export async function planForgetting(project: Project, query: string): Promise<ForgetPlan> {
	await settleRuns(project);
	const session = await findSession(project, query);
	refuseIfRunning(session);
	const {id, name} = session;
	const journal = readJournal(project);
	const own = listOwnHandoffs(journal, id).filter(isDeleted);
	const later = listLater(journal, id);
	const mayQuote = (handoff: Handoff) => later.has(handoff.source) || quotesSession(project, handoff, id);
	const documents = keptHandoffs(journal)
		.filter(handoff => documentExists(handoff) && !own.some(({path}) => path === handoff.path) && mayQuote(handoff))
		.map(({path}) => path);
	const saved = await Promise.all(
		session.conversations.map(each => findSavedConversation({...session, conversations: [each]})),
	);
	const branches = Object.values(journal.sessions).filter(
		({source}) => source?.session === id && source.via === 'branch',
	);
	return {
		session: {id, name},
		handoffs: own.map(handoff => ({id: handoff.id, path: handoff.path})),
		messages: countMessages(project, id),
		kept: {
			transcripts: saved.flatMap(each => each?.transcript.path ?? []),
			documents: [...new Set(documents)],
			branches: branches.map(branch => branch.name),
		},
	};
}

/** `listed` has the handoffs that the user has agreed to lose. */
export async function forgetSession(project: Project, id: string, listed: readonly string[]): Promise<void> {
	await changeJournal(project, async journal => {
		const session = getLineSession(journal, id);
		if (!session)
			throw new ForklineError(
				'not-found',
				`this project has no session "${id}"`,
				hint`run ${step('list', {'--all': true, '--all-machines': false})}`,
			);
		refuseIfRunning(session);
		const handoffs = listOwnHandoffs(journal, id);
		if (handoffs.some(handoff => isDeleted(handoff) && !listed.includes(handoff.id))) {
			const advice = hint`${runStep('forget', {session: sessionArgument(session)})} again`;
			throw new ForklineError('changed', `"${session.name}" has been forked since you were asked`, advice);
		}
		for (const handoff of handoffs) {
			const scribe = runningScribe(handoff);
			if (scribe) await killScribe(project, handoff.id, scribe);
		}
		const conversations = journal.forgotten[id]?.forgottenConversations ?? session.conversations.map(each => each.id);
		if (!journal.forgotten[id])
			record(project, {type: 'session.forgotten', session: id, name: session.name, conversations: [...conversations]});
		erase(project, {id, conversations, handoffs});
	});
	await tellAttached();
}

const listUnder = (heading: string, items: string[]) => [`  ${heading}`, ...items.map(item => `    ${item}`)];

export function forgetLines({handoffs, messages, kept}: ForgetPlan): string[] {
	const paths = handoffs.map(({path}) => path);
	return [
		'This deletes:',
		'  its text in the logs, backups, search index and stored conversations',
		...(messages > 0 ? [`  ${count(messages, 'message')} to or from it`] : []),
		...(paths.length > 0 ? listUnder(`its ${count(paths.length, 'handoff')}`, paths) : []),
		'This does not touch:',
		'  copies on other machines, or that you have shared',
		...listUnder("the agent's own transcript", kept.transcripts),
		...listUnder('later handoffs that quote it', kept.documents),
		...(kept.branches.length > 0 ? listUnder('its branches, which start with a copy of it', kept.branches) : []),
	];
}

export const forget = operation({
	name: 'forget',
	summary: "list all that Forkline holds of a session's text, then delete it for good",
	input: z.object({
		session: sessionField(),
		yes: yesField('delete without asking'),
		agreed: z.optional(z.array(idSchema)),
	}),
	output: () =>
		z.object({
			session: z.object({id: safe.id, name: safe.line}),
			handoffs: safe.list(z.object({id: safe.id, path: safe.line})),
			messages: safe.amount,
			kept: z.object({
				transcripts: safe.list(safe.line),
				documents: safe.list(safe.line),
				branches: safe.list(safe.line),
			}),
			forgotten: safe.flag,
		}),
	effect: 'destroys',
	offeredTo: ['shell', 'screen', 'remote'],
	async run({project}, {session, agreed}) {
		const plan = await planForgetting(project, session);
		if (agreed) await forgetSession(project, plan.session.id, agreed);
		return {...plan, forgotten: agreed !== undefined};
	},
	question(plan, {input}) {
		if (plan.forgotten) return undefined;
		const {id, name} = plan.session;
		const agreed = {session: id, agreed: plan.handoffs.map(handoff => handoff.id)};
		return {
			lines: forgetLines(plan),
			text: `Forget ${name || id} for good?`,
			yes: 'Forget it',
			agreed,
			isAnswered: input.yes === true,
		};
	},
	text: ({session: {id, name}, forgotten}, {address}) =>
		forgotten
			? `Forgot ${name || id}.`
			: `Nothing was deleted. To delete this, run \`forkline forget --yes ${address(id)}\`.`,
	notice: () => 'Forgot the session',
});
