// The conversation that a scribe resumes.
import {randomUUID} from 'node:crypto';
import {appendFileSync} from 'node:fs';
import {join} from 'node:path';
import * as z from 'zod/mini';
import {copyWhole, parseJson, readRange, tryStat} from '../../system/files.js';
import type {ScribeRequest} from '../scribe.js';
import {findStandingEnd} from './transcript-rewinds.js';

const text = z.optional(z.string());
const blockSchema = z.object({type: z.string(), id: text, tool_use_id: text});

const messageSchema = z.looseObject({
	type: z.enum(['user', 'assistant']),
	uuid: z.string(),
	isSidechain: z.optional(z.literal(false)),
	message: z.object({id: text, content: z.catch(z.array(blockSchema), [])}),
});

const endLength = 4 * 1024 * 1024;

/** The calls of the last reply that have no result yet, each with its record. */
function listOpenCalls(transcript: string) {
	const size = tryStat(transcript)?.size ?? 0;
	const lines = readRange(transcript, Math.max(0, size - endLength), size)
		.toString()
		.split('\n');
	const records = lines.flatMap(line => parseJson(line, messageSchema) ?? []);
	const lastReply = records.findLast(({type}) => type === 'assistant')?.message.id;
	const answered = records.flatMap(({message}) => message.content.map(block => block.tool_use_id));
	return records
		.filter(({type, message}) => type === 'assistant' && message.id === lastReply)
		.flatMap(record => record.message.content.map(block => ({record, ...block})))
		.filter(({type, id}) => type === 'tool_use' && !answered.includes(id));
}

const stillRunning = '[No result yet: this call is still running in the source session, or waits there for the user.]';

/** Claude Code would call an open call interrupted. So the scribe of a live source resumes a copy that says otherwise. */
function pickTranscript({conversation, transcript, pid, folder}: ScribeRequest): string {
	if (pid === undefined || listOpenCalls(transcript).length === 0) return conversation;
	const copy = join(folder, `${conversation}.jsonl`);
	copyWhole(transcript, copy);
	for (const {record, id} of listOpenCalls(copy)) {
		const result = {
			parentUuid: record.uuid,
			isSidechain: false,
			type: 'user',
			message: {role: 'user', content: [{type: 'tool_result', tool_use_id: id, content: stillRunning}]},
			uuid: randomUUID(),
			timestamp: new Date().toISOString(),
			sourceToolAssistantUUID: record.uuid,
			sessionId: conversation,
			cwd: record.cwd,
		};
		// The copy may end in half a line.
		appendFileSync(copy, `\n${JSON.stringify(result)}\n`);
	}
	return copy;
}

/** The flags that give a scribe the conversation as it stands. */
export function listConversationFlags(request: ScribeRequest): string[] {
	if (request.isBlank) return [];
	const end = findStandingEnd(request.transcript);
	return ['--resume', pickTranscript(request), '--fork-session', ...(end ? ['--resume-session-at', end] : [])];
}
