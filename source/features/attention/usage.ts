// Sums a session's tokens, and counts its compactions. A tally keeps its place in each file, so that every byte is read once.

import {join} from 'node:path';
import {isDeepStrictEqual} from 'node:util';
import * as z from 'zod/mini';
import {getAgent} from '../../agents/registry.js';
import type {Charge, Original} from '../../agents/transcript.js';
import {readJournal, record} from '../../model/journal.js';
import {spendingSchema} from '../../model/sessions/facts.js';
import {findMarkedParts} from '../../model/sessions/restored.js';
import {type Session, sessionOfConversation} from '../../model/sessions/session.js';
import {exclusively, type Project} from '../../store/project.js';
import {attempt, readJson, tryStat, writeWhole} from '../../system/files.js';
import {loadSteps} from '../../tracker/turns.js';

/** It is made anew from the transcripts if it is lost. */
const tallySchema = z.object({
	usage: spendingSchema,
	/** How far each file has been read. */
	offsets: z.record(z.string(), z.number()),
	/** The output tokens of each reply that was counted, by its id. A resume or a move may copy replies to a new file. */
	replies: z.record(z.string(), z.number()),
	/** For the time of each compaction, the parts of Forkline's text that followed, and how many there were to be. */
	compactions: z.array(z.object({at: z.number(), parts: z.array(z.number()), total: z.optional(z.number())})),
	/** Up to this time, its conversation is a copy of another. It is null if it is none, and absent until that is known. */
	copiedUntil: z.optional(z.nullable(z.number())),
});

type Tally = z.infer<typeof tallySchema>;

const emptyTally = (): Tally => ({
	usage: {input: 0, output: 0, cacheRead: 0, cacheWrite: 0, costUsd: null},
	offsets: {},
	replies: {},
	compactions: [],
});

function addRestored({compactions}: Tally, text: string): void {
	const last = compactions.at(-1);
	for (const {part, total} of findMarkedParts(text)) {
		if (last && !last.parts.includes(part)) last.parts.push(part);
		if (last) last.total = total;
	}
}

function addCharge(tally: Tally, charge: Charge): void {
	const {usage, replies, copiedUntil, compactions} = tally;
	if (charge.kind === 'context') {
		addRestored(tally, charge.text);
		return;
	}
	// What was copied was paid for by its source, whose cost the agent may go on adding to.
	if (charge.kind === 'cost') {
		if (!copiedUntil) usage.costUsd = charge.costUsd;
		return;
	}
	if (copiedUntil && charge.at <= copiedUntil) return;
	if (charge.kind === 'compaction') {
		if (!compactions.some(({at}) => at === charge.at)) compactions.push({at: charge.at, parts: []});
		return;
	}
	const counted = Object.hasOwn(replies, charge.id) ? replies[charge.id] : undefined;
	replies[charge.id] = Math.max(counted ?? 0, charge.output);
	usage.output += Math.max(0, charge.output - (counted ?? 0));
	if (counted !== undefined) return;
	usage.input += charge.input;
	usage.cacheRead += charge.cacheRead;
	usage.cacheWrite += charge.cacheWrite;
	// The agent's last figure no longer covers the conversation.
	usage.costUsd = null;
}

async function tallyNewCharges(tally: Tally, session: Session): Promise<void> {
	const steps = await loadSteps(session);
	if (!steps) return;
	const transcripts = session.conversations.toReversed().flatMap(({transcript}) => transcript ?? []);
	for (const file of transcripts.flatMap(steps.listChargeFiles)) {
		const size = tryStat(file)?.size;
		const offset = tally.offsets[file] ?? 0;
		if (!size || size === offset) continue;
		// A file that has shrunk was written anew.
		const from = size < offset ? 0 : offset;
		tally.offsets[file] = steps.readCharges(file, from, charge => addCharge(tally, charge)).end;
	}
}

/** What a session's conversation is a copy of, which becomes its source. `--fork-session` shows that only in the transcript. */
export async function traceOriginal(project: Project, session: Session): Promise<Original | undefined> {
	const transcripts = await getAgent(session.agent).transcripts?.();
	const first = session.conversations.at(-1);
	const path = first && transcripts?.find(first, session.account);
	const original = path ? attempt(() => transcripts?.findOriginal(path)) : undefined;
	const source = original && sessionOfConversation(readJournal(project), original.id);
	if (source?.id === session.id) return undefined;
	if (source && !session.source)
		record(project, {type: 'session.observed', session: session.id, source: {session: source.id, via: 'branch'}});
	return original;
}

async function readTally(project: Project, session: Session, path: string): Promise<Tally> {
	const kept = readJson(path, tallySchema) ?? emptyTally();
	if (kept.copiedUntil !== undefined) return kept;
	const original = await traceOriginal(project, session);
	if (original) return {...emptyTally(), copiedUntil: original.at};
	return {...kept, copiedUntil: session.source?.via === 'branch' ? session.createdAt - 1 : null};
}

/** Counts what is new in a session's transcripts, and records the sum if it has changed. */
export function countUsage(project: Project, id: string): Promise<void> {
	return exclusively(project, 'usage', async () => {
		const session = readJournal(project).sessions[id];
		if (!session) return;
		const path = join(project.store, 'usage', `${id}.json`);
		const tally = await readTally(project, session, path);
		await tallyNewCharges(tally, session);
		if (Object.keys(tally.replies).length === 0) return;
		writeWhole(path, JSON.stringify(tally));
		const isNew = JSON.stringify(tally.usage) !== JSON.stringify(session.usage);
		if (isNew) record(project, {type: 'session.spent', session: id, usage: tally.usage});
		const last = tally.compactions.at(-1);
		const compactions = last && {count: tally.compactions.length, isRestored: last.parts.length >= (last.total ?? 1)};
		if (compactions && !isDeepStrictEqual(compactions, session.compactions))
			record(project, {type: 'session.compacted', session: id, ...compactions});
	});
}
