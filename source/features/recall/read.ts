import {closeSync, statSync} from 'node:fs';
import {getAgent} from '../../agents/registry.js';
import {errorCode, ForklineError} from '../../errors.js';
import {readJournal} from '../../model/journal.js';
import {type LineStop, listFarSessions} from '../../model/line.js';
import type {Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {attempt} from '../../system/files.js';
import {transcriptGone} from '../sessions/conversation.js';
import {lookUpSession} from '../sessions/look-up.js';
import {type Conversation, findConversations} from './conversations.js';
import {openIndex, readPassages, readTable} from './index/format.js';
import {hasOnlyGrown, isUnchanged} from './index/stamp.js';
import type {Pace} from './pace.js';
import {readBlocks} from './read-source.js';
import type {Passage, Source} from './source.js';

/** A session of this project; else one of another machine, whose conversation came here with a handoff. */
export async function lookUpSpeaker(project: Project, query: string): Promise<Session> {
	try {
		return await lookUpSession(project, query);
	} catch (error) {
		const far = listFarSessions(readJournal(project)).findLast(({id, name}) => id === query || name === query);
		if (far && errorCode(error) === 'not-found') return far;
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

export type Reading = {turn?: number; accepts?: (passage: Passage) => boolean; pace?: Pace};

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

export const noSuchTurn = ({session}: LineStop, turn: number, hint: string) =>
	new ForklineError('not-found', `nothing was said or run in turn ${turn} of "${session.name}"`, hint);
