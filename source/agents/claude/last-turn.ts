import * as z from 'zod/mini';
import {parseJson, readRange, tryStat} from '../../system/files.js';

const recordSchema = z.object({
	type: z.string(),
	subtype: z.optional(z.string()),
	timestamp: z.string(),
	isSidechain: z.optional(z.boolean()),
	isApiErrorMessage: z.optional(z.boolean()),
	message: z.optional(z.object({content: z.unknown()})),
});

/** Enough for the records that follow a turn's last message. */
const endLength = 256 * 1024;

/** The time of the last step of a transcript's last turn, and whether the turn ended with it. */
export function readLastTurn(path: string): {at: number; ended: boolean} | undefined {
	const size = tryStat(path)?.size ?? 0;
	const end = readRange(path, Math.max(0, size - endLength), size).toString();
	for (const line of end.split('\n').reverse()) {
		const record = parseJson(line, recordSchema);
		if (!record || record.isSidechain) continue;
		const at = Date.parse(record.timestamp);
		if (record.subtype === 'turn_duration' || record.isApiErrorMessage) return {at, ended: true};
		if (record.type !== 'user' && record.type !== 'assistant') continue;
		const text = JSON.stringify(record.message?.content ?? '');
		// A built-in command, such as /model, starts no turn.
		if (/^"<(local-command|command-name|system-reminder)/.test(text)) continue;
		return {at, ended: record.type === 'user' && text.includes('"text":"[Request interrupted by user')};
	}
	return undefined;
}
