// Reads what became of a prompt after the hooks were shown it.
import type {PromptQuery, PromptResult} from '../../transcript.js';
import {findApiError, findHookRefusal, isFromModel, isInterruption} from './prompts.js';
import {type Entry, joinText, type Message, parseTime, readEntries} from './records.js';

const refuse = (reason: string, isKept = false): PromptResult => ({kind: 'refused', reason, isKept});

/** The result of a prompt that has entered the conversation, after one more message. */
function readFollowUp(message: Message): PromptResult | undefined {
	if (isFromModel(message)) return {kind: 'answered'};
	if (isInterruption(message)) return refuse('it was interrupted');
	const error = findApiError(message);
	if (error) return refuse(`the request to the model failed: ${error}`);
	const said = findHookRefusal(message);
	return said === undefined ? undefined : refuse(`a BeforeAgent hook stopped it: ${said}`, true);
}

/** Gemini may save a block before a slower hook has noted where the file ends. */
const bytesBefore = 128 * 1024;

function isInReach(entry: Entry, {from, since = Number.POSITIVE_INFINITY}: PromptQuery): boolean {
	return entry.end >= from || (entry.kind === 'message' && parseTime(entry.message) >= since);
}

export function findPromptResult(path: string, query: PromptQuery): PromptResult | undefined {
	let result: PromptResult | undefined;
	let hasEntered = false;
	for (const entry of readEntries(path, Math.max(0, query.from - bytesBefore))) {
		if (entry.kind !== 'message' || !isInReach(entry, query)) continue;
		const {message} = entry;
		if (message.type === 'user' && query.holds(joinText(message.content))) {
			result = {kind: 'entered'};
			hasEntered = true;
		} else if (hasEntered) {
			result = readFollowUp(message) ?? result;
			// Gemini takes a prompt that failed or was interrupted back out of the conversation.
			hasEntered = result?.kind !== 'refused' || result.isKept;
		} else if (!result && query.since !== undefined) {
			// A blocked prompt is not saved, so only the time ties the notice to it.
			const said = parseTime(message) >= query.since ? findHookRefusal(message) : undefined;
			if (said !== undefined) result = refuse(`a BeforeAgent hook blocked it: ${said}`);
		}
		if (result?.kind === 'answered') break;
	}
	return result;
}
