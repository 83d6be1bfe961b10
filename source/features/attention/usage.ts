// Sums a session's tokens. A tally keeps its place in each file, so that every byte is read once.
import {join} from 'node:path';
import * as z from 'zod/mini';
import type {Charge} from '../../agents/transcript.js';
import {readJournal, record} from '../../model/journal.js';
import {spendingSchema} from '../../model/sessions/facts.js';
import type {Session} from '../../model/sessions/session.js';
import {exclusively, type Project} from '../../store/project.js';
import {readJson, tryStat, writeWhole} from '../../system/files.js';
import {loadSteps} from '../../tracker/steps.js';

/** It is made anew from the transcripts if it is lost. */
const tallySchema = z.object({
	usage: spendingSchema,
	/** How far each file has been read. */
	offsets: z.record(z.string(), z.number()),
	/** The output tokens of each reply that was counted, by its id. A resume or a move may copy replies to a new file. */
	replies: z.record(z.string(), z.number()),
});

type Tally = z.infer<typeof tallySchema>;

const emptyTally = (): Tally => ({
	usage: {input: 0, output: 0, cacheRead: 0, cacheWrite: 0, costUsd: null},
	offsets: {},
	replies: {},
});

function addCharge({usage, replies}: Tally, charge: Charge, {source, createdAt}: Session): void {
	// A branch starts as a copy of its source, whose replies and cost are not its own.
	const isBranch = source?.via === 'branch';
	if (charge.kind === 'cost') {
		if (!isBranch) usage.costUsd = charge.costUsd;
		return;
	}
	if (isBranch && charge.at < createdAt) return;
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
		tally.offsets[file] = steps.readCharges(file, from, charge => addCharge(tally, charge, session)).end;
	}
}

/** Counts what is new in a session's transcripts, and records the sum if it has changed. */
export function countUsage(project: Project, id: string): Promise<void> {
	return exclusively(project, 'usage', async () => {
		const session = readJournal(project).sessions[id];
		if (!session) return;
		const path = join(project.store, 'usage', `${id}.json`);
		const tally = readJson(path, tallySchema) ?? emptyTally();
		await tallyNewCharges(tally, session);
		if (Object.keys(tally.replies).length === 0) return;
		writeWhole(path, JSON.stringify(tally));
		const isNew = JSON.stringify(tally.usage) !== JSON.stringify(session.usage);
		if (isNew) record(project, {type: 'session.spent', session: id, usage: tally.usage});
	});
}
