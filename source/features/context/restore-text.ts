// What a conversation gets back after a compaction: the user's words on the whole line of work, and the record.
import {getAgent} from '../../agents/registry.js';
import type {Transcript} from '../../agents/transcript.js';
import {gatherFacts, type Sources} from '../../documents/write/compose.js';
import {code} from '../../documents/write/markup.js';
import {describeCommand, type Facts, listOpenTodos, listPart, listRecentNames} from '../../documents/write/record.js';
import {readSession} from '../../model/find.js';
import {markPart} from '../../model/sessions/restored.js';
import {readRunStatus} from '../../model/sessions/run-status.js';
import type {Session} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {tryLock} from '../../system/lock.js';
import {readSources} from '../handoffs/sources.js';
import {preparingLock, readMoment, writePrepared} from './restore.js';

/** The share of the point at which the agent compacts that the text may take, and the bytes to a token. */
const share = 0.05;
const bytesPerToken = 3.4;

/** In bytes: the least room, and the most in any agent. */
const least = 2500;
const most = 28_000;

const size = (paragraphs: readonly string[]) => paragraphs.reduce((sum, text) => sum + Buffer.byteLength(text) + 2, 0);

function listChecks({runs, standings}: Facts, bytes: number): string | undefined {
	const isOutdated = (run: Facts['runs']['all'][number]) =>
		run.shape.kind === 'check' && standings.isOutdated(run) && !standings.isCovered(run);
	const checks = [...runs.all.filter(isOutdated).slice(-5), ...standings.open];
	const lines = checks.map(run => describeCommand(run, standings.describe(run)));
	return listPart('Checks that are open or out of date', lines, {bytes});
}

/** All but the words and the names, in about `bytes`. */
function listRecord(facts: Facts, bytes: number): string[] {
	const files = [...facts.files.earlier, ...facts.files.own].map(code);
	return [
		listChecks(facts, 0.4 * bytes),
		facts.standings.describeUnchecked(),
		listPart('Changed files, the latest last', files, {bytes: 0.3 * bytes}),
		listOpenTodos(facts, 0.3 * bytes),
	].flatMap(part => part ?? []);
}

/** Whole paragraphs in order, in parts of at most `partSize` bytes. */
function pack(paragraphs: readonly string[], partSize: number): string[][] {
	const parts: string[][] = [];
	for (const text of paragraphs) {
		const last = parts.at(-1);
		if (last && size([...last, text]) <= partSize) last.push(text);
		else parts.push([text]);
	}
	return parts;
}

const caution =
	'This is a record, and no new request. What the user said here still holds, whatever the summary has kept.';

export type Room = {bytes: number; parts: number; partSize: number};

/** The words come first: the rest gets what they leave, or a third of the room if they need more than that. */
export async function writeParts(sources: Sources, facts: Facts, room: Room, howToRecall: string): Promise<string[]> {
	const heading = size([markPart(0, 1), caution]);
	const partSize = room.partSize - heading;
	for (let bytes = room.bytes - room.parts * heading; ; bytes *= 0.9) {
		const words = sources.fitWords(0.62 * bytes, partSize - 1500);
		const agents = sources.agentWords && size([sources.agentWords]) < 0.1 * bytes ? [sources.agentWords] : [];
		const record = [...listRecord(facts, 0.15 * bytes), howToRecall];
		const left = Math.min(7000, bytes - size([...words, ...agents, ...record]) - 200);
		const names = left > 100 && (await listRecentNames(facts, left));
		const rest = await sources.redactor.cleanAll([...record, ...(names ? [names] : [])]);
		const parts = pack([...words, ...agents, ...rest], partSize);
		const fits = parts.length <= room.parts && parts.every(part => size(part) <= partSize);
		if (!fits && bytes > least / 2) continue;
		const kept = parts.slice(0, room.parts);
		return kept.map((part, index) => [markPart(index, kept.length), caution, ...part].join('\n\n'));
	}
}

async function compose(project: Project, session: Session, transcript: Transcript, parts: number): Promise<string[]> {
	const agent = getAgent(session.agent);
	const {partSize = least} = (await agent.compaction?.()) ?? {};
	const point = session.context?.compactsAt ?? session.context?.window ?? Number.POSITIVE_INFINITY;
	const bytes = Math.min(most, parts * partSize, Math.max(least, share * point * bytesPerToken));
	const sources = await readSources(project, {session, transcript});
	const {facts} = await gatherFacts({place: {cwd: session.cwd, root: project.root}, sources});
	const howToRecall = agent.hasTools
		? "Forkline's recall tool searches and reads all else that was said and run on this line of work."
		: `The shell command \`forkline search --line ${session.id} WORDS\` searches all else that was said and run on this line of work.`;
	return writeParts(sources, facts, {bytes, parts, partSize}, howToRecall);
}

/** The worker's side of `restore`. A failure is saved too, so that no hook goes on waiting. */
export async function prepareRestoring(project: Project, run: string, count: number): Promise<void> {
	const status = readRunStatus(project.store, run);
	const release = status && tryLock(preparingLock(project, run));
	if (!release) return;
	try {
		const session = readSession(project, status.session);
		const {transcript, moment} = await readMoment(session);
		const parts = transcript && (await compose(project, session, transcript, count).catch(() => undefined));
		writePrepared(project, run, {moment, count, parts});
	} finally {
		release();
	}
}
