// Reads what became of a prompt after the hooks were shown it.
import {readRawLines} from '../../../system/json-lines.js';
import type {PromptQuery, PromptResult} from '../../transcript.js';
import {
	describeError,
	findPromptText,
	findReplyText,
	listInheritedParts,
	parseRecord,
	type RolloutRecord,
} from './records.js';
import {decodeCall} from './tools.js';

const isByModel = (record: RolloutRecord) =>
	record.kind === 'response_item reasoning' || findReplyText(record) !== undefined || decodeCall(record) !== undefined;

/** The result of a prompt that is in the conversation, after one more record. Codex never takes a prompt back out. */
function readFollowUp(record: RolloutRecord): PromptResult | undefined {
	if (isByModel(record)) return {kind: 'answered'};
	if (record.kind === 'event_msg turn_aborted')
		return {kind: 'refused', reason: 'it was interrupted before the model answered', isKept: true};
	if (record.kind !== 'event_msg task_complete') return undefined;
	if (!record.error) return undefined;
	const reason = `the request to the model failed: ${describeError(record.error.message)}`;
	return {kind: 'refused', reason, isKept: true};
}

/** Codex saves neither the prompt that a hook blocks nor the hook's reason: only a turn with nothing in it. */
const blocked: PromptResult = {kind: 'refused', reason: 'a UserPromptSubmit hook blocked it', isKept: false};

/** Codex saves a prompt once its hooks have ended, so a prompt that a hook has seen comes after `from`. */
export function findPromptResult(path: string, {holds, from, since}: PromptQuery): PromptResult | undefined {
	let result: PromptResult | undefined;
	// Only a hook's own sighting says which turn the prompt was for: the one that was open then.
	let mayBeBlocked = since !== undefined;
	for (const {bytes} of readRawLines(path, from)) {
		const record = parseRecord(bytes);
		if (typeof record !== 'object') continue;
		const prompt = findPromptText(record);
		const isOfItsTurn = mayBeBlocked && record.at >= (since ?? 0);
		const isInside = result !== undefined && result !== blocked;
		if (prompt !== undefined && holds(prompt)) result = {kind: 'entered'};
		else if (isInside) result = readFollowUp(record) ?? result;
		else if (isOfItsTurn && record.kind === 'event_msg task_complete' && !record.error) result = blocked;
		if (result?.kind === 'answered') break;
		const isUsed = prompt !== undefined || isByModel(record) || record.kind === 'event_msg turn_aborted';
		if (isOfItsTurn && isUsed) mayBeBlocked = false;
	}
	return result;
}

/** What the model was told by a prompt or a hook. A tool's output, or the user's own command, may only quote a mark. */
function findToldText(record: RolloutRecord): string | undefined {
	if (record.kind !== 'response_item message') return findPromptText(record);
	return record.role === 'developer' ? record.content : undefined;
}

/** Codex keeps its queue outside the rollout, so no mark is known to be `held`. */
export function findMarks(path: string, marks: readonly string[]): Map<string, 'arrived' | 'held'> {
	const found = new Map<string, 'arrived' | 'held'>();
	const sought = marks.map(mark => ({mark, inJson: Buffer.from(JSON.stringify(mark).slice(1, -1))}));
	// A message that a rewind took back did arrive, and must not be sent again. So each rollout is read whole.
	for (const file of [...listInheritedParts(path).flatMap(part => part.path ?? []), path]) {
		for (const {bytes} of readRawLines(file)) {
			const present = sought.filter(({inJson}) => bytes?.includes(inJson));
			const record = present.length > 0 ? parseRecord(bytes) : undefined;
			const told = typeof record === 'object' ? findToldText(record) : undefined;
			for (const {mark} of present) if (told?.includes(mark)) found.set(mark, 'arrived');
		}
	}
	return found;
}
