import {closeSync, statSync} from 'node:fs';
import * as z from 'zod/mini';
import {getAgent} from '../../agents/registry.js';
import {errorCode, ForklineError} from '../../errors.js';
import {type Hint, hint, step} from '../../hints.js';
import {readJournal} from '../../model/journal.js';
import {type LineStop, listRemoteSessions} from '../../model/line-of-work.js';
import type {Session} from '../../model/sessions/session.js';
import {operation, positive, sessionField} from '../../operation.js';
import * as safe from '../../remote/schemas.js';
import type {Project} from '../../store/project.js';
import {attempt} from '../../system/files.js';
import {joinLines, printableJson} from '../../text/printable.js';
import {isUser, whoIsCalling} from '../../tracker/who-is-calling.js';
import {markSeen} from '../attention/tell.js';
import {transcriptGone} from '../sessions/conversation.js';
import {lookUpSession, sessionArgument} from '../sessions/look-up.js';
import {type Conversation, findConversations} from './conversations.js';
import {hasOnlyGrown, isUnchanged, openIndex, readPassages, readTable} from './index-file.js';
import type {Pace} from './pace.js';
import {readBlocks} from './read-source.js';
import {type Passage, passagesSchema, type Source, sourceKindSchema} from './source.js';
import {caution, describeOrigin, passageLines} from './text.js';

/** A session of this project; else one of another machine, whose conversation came here with a handoff. */
export async function lookUpAnySession(project: Project, query: string): Promise<Session> {
	try {
		return await lookUpSession(project, query);
	} catch (error) {
		const remote = listRemoteSessions(readJournal(project)).findLast(({id, name}) => id === query || name === query);
		if (remote && errorCode(error) === 'not-found') return remote;
		throw error;
	}
}

/** A session's conversation; nothing if it has not begun. It throws if there was one that cannot be read. */
export async function openConversation(
	project: Project,
	stop: LineStop,
	pace?: Pace,
): Promise<Conversation | undefined> {
	const journal = readJournal(project);
	const [conversation] = await findConversations(project, journal, [stop], pace);
	if (conversation) return conversation;
	const {session} = stop;
	const agent = getAgent(session.agent);
	if (!agent.transcripts) {
		throw new ForklineError(
			'no-conversation',
			`Forkline cannot read ${agent.title}'s conversations`,
			`attach to "${session.name}" to see what was said`,
		);
	}
	if (session.prompted && !session.run) throw transcriptGone(journal, session);
	return undefined;
}

/** A longer turn is streamed from the transcript, so that memory stays bounded. */
const mostBlocksOfTurn = 64;

/** The passages around a turn, if a search has indexed all of that turn. */
function readFromIndex({path, indexPath}: Source, turn: number): Passage[] | undefined {
	const index = openIndex(indexPath);
	if (!index) return undefined;
	try {
		const {file, source} = index;
		const blocks = readTable(index);
		const stat = statSync(path);
		const start = blocks.findLastIndex(({bookmark}) => bookmark && bookmark.turn < turn);
		const end = blocks.findIndex(({bookmark}) => bookmark && bookmark.turn >= turn);
		const isCovered = isUnchanged(source, path, stat) || (end >= 0 && hasOnlyGrown(source, path, stat));
		const around = blocks.slice(Math.max(0, start), end >= 0 ? end : undefined);
		if (!isCovered || around.length > mostBlocksOfTurn) return undefined;
		return around.flatMap(block => readPassages(file, block));
	} finally {
		closeSync(index.file);
	}
}

type Reading = {turn?: number; accepts?: (passage: Passage) => boolean; pace?: Pace};

/** The passages of a conversation, or of one turn, redacted, in batches. */
export async function* readConversation(
	{session, source, until}: Conversation,
	{turn, accepts = () => true, pace}: Reading = {},
): AsyncGenerator<Passage[]> {
	const isOwn = (passage: Passage) => passage.session === undefined || passage.session === session.id;
	const isInTime = ({at}: Passage) => at <= (until ?? at);
	const isInTurn = (passage: Passage) => turn === undefined || passage.turn === turn;
	const isWanted = (passage: Passage) => isOwn(passage) && isInTime(passage) && isInTurn(passage) && accepts(passage);
	const isPastEnd = (passage: Passage) => isOwn(passage) && passage.turn > (turn ?? passage.turn);

	const indexed = turn === undefined ? undefined : attempt(() => readFromIndex(source, turn)?.filter(isWanted));
	if (indexed?.length) yield indexed;
	else for await (const {passages} of readBlocks(source, {accepts: isWanted, isPastEnd, pace})) yield passages;
}

export const noSuchTurn = ({session}: LineStop, turn: number, next: string | Hint) =>
	new ForklineError('not-found', `nothing was said or run in turn ${turn} of "${session.name}"`, next);

/** The first thing said or run in a turn, which is mostly its prompt. */
type Outline = {lastTurn: number; first: Passage[]; last: Passage[]};

const shownTurns = {first: 2, last: 4};

/** How many turns a conversation has, and how its first and last few turns open. */
export async function outlineConversation(
	conversation: Conversation,
	accepts: (passage: Passage) => boolean,
): Promise<Outline> {
	const outline: Outline = {lastTurn: 0, first: [], last: []};
	for await (const passages of readConversation(conversation, {accepts})) {
		for (const passage of passages) {
			if (passage.turn === outline.lastTurn) continue;
			outline.lastTurn = passage.turn;
			if (outline.first.length < shownTurns.first) outline.first.push(passage);
			else outline.last = [...outline.last, passage].slice(-shownTurns.last);
		}
	}
	return outline;
}

const passageJson = ({turn, role, by, at, text, form, about, takenBack}: Passage) =>
	printableJson({turn, role, by, at, text, form: form ?? null, about: about ?? null, takenBack});

/** What an agent reads, the user has not seen. */
async function markSeenByUser(project: Project, session: string): Promise<void> {
	if (isUser(whoIsCalling())) await markSeen(project, session);
}

export const read = operation({
	name: 'read',
	summary: "print a session's conversation, live or ended",
	input: z.object({session: sessionField(), turn: positive('--turn', 'only this turn')}),
	piece: () => z.object({from: sourceKindSchema(), origin: safe.list(safe.line), passages: passagesSchema()}),
	output: () => z.object({from: z.nullable(sourceKindSchema()), name: safe.line}),
	effect: 'reads',
	offeredTo: ['shell', 'remote'],
	async run({project, emit}, {session: query, turn}) {
		const session = await lookUpAnySession(project, query);
		const conversation = await openConversation(project, {session});
		let isEmpty = true;
		for await (const passages of conversation ? readConversation(conversation, {turn}) : []) {
			isEmpty = false;
			if (conversation) await emit({from: conversation.source.kind, origin: describeOrigin(conversation), passages});
		}
		if (!isEmpty) await markSeenByUser(project, session.id);
		else if (turn)
			throw noSuchTurn(
				{session},
				turn,
				hint`run ${step('read', {session: sessionArgument(session)})} to see its turns`,
			);
		return {from: conversation?.source.kind ?? null, name: session.name};
	},
	/** A conversation may be far larger than memory, so even its JSON is written piece by piece. */
	async shell({run, input, write, print, wantsJson, machine, address}) {
		const leaving = new AbortController();
		let hasBegun = false;
		const reading = run(input, {
			signal: leaving.signal,
			async onPiece({from, origin, passages}) {
				const json = () => (hasBegun ? ',' : `{"from":"${from}","turns":[`) + passages.map(passageJson).join(',');
				const lines = () => [...(hasBegun ? [] : [caution, ...origin]), ...passages.flatMap(passageLines)];
				if (!(await write(wantsJson ? json() : joinLines(lines())))) leaving.abort();
				hasBegun = true;
			},
		});
		const output = await reading.catch(error => (leaving.signal.aborted ? undefined : Promise.reject(error)));
		if (!output) return;
		if (!hasBegun)
			await print({from: output.from, turns: []}, () => `Nothing has been said in ${address(output.name)} yet.`);
		else if (wantsJson) await write(`]${machine ? `,"machine":"${machine}"` : ''}}\n`);
	},
});
