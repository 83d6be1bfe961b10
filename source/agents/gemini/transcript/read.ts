import {
	findLastEvent,
	markTakenBack,
	type PromptQuery,
	type PromptResult,
	type Transcript,
	type TranscriptEvent,
} from '../../transcript.js';
import {Decoder} from './decoder.js';
import {listSubagentFiles, readChatFolder} from './paths.js';
import {findApiError, findHookRefusal, isFromModel, isInterruption} from './prompts.js';
import {type Entry, joinText, type Message, parseTime, readEntries} from './records.js';
import {listTakenBack, readOriginalEntries} from './rewinds.js';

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

function findPromptResult(path: string, query: PromptQuery): PromptResult | undefined {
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

/** All that was saved, as a stream, whether it stands or not. */
export function* readSavedEvents(path: string, from = 0, cwd = readChatFolder(path)): Generator<TranscriptEvent> {
	const decoder = new Decoder(path, cwd);
	for (const entry of readOriginalEntries(path, from)) yield* decoder.decode(entry);
}

export function* readEvents(path: string, from = 0): Generator<TranscriptEvent> {
	for (const event of markTakenBack(readSavedEvents(path, from), listTakenBack(path, from))) {
		// A summary is of what came before the turns that Gemini kept, and only those can be rewound.
		yield event.kind === 'summary' ? {...event, takenBack: undefined} : event;
	}
}

function* readSubagentEvents(path: string): Generator<TranscriptEvent> {
	for (const file of listSubagentFiles(path)) {
		for (const event of readSavedEvents(file, 0, readChatFolder(path))) {
			// A subagent's prompt is written by the model.
			if (event.kind !== 'prompt') yield Object.assign(event, {bySubagent: true});
		}
	}
}

/** Gemini does not save its queue, so a mark is never known to be held. */
function findMarks(path: string, marks: readonly string[]): Map<string, 'arrived'> {
	const found = new Map<string, 'arrived'>();
	for (const event of readSavedEvents(path)) {
		if (event.kind !== 'prompt' && event.kind !== 'notice') continue;
		for (const mark of marks) if (event.text.includes(mark)) found.set(mark, 'arrived');
	}
	return found;
}

export const openTranscript = (path: string): Transcript => ({
	path,
	agent: 'gemini',
	speaker: 'Gemini',
	events: from => readEvents(path, from),
	subagentEvents: () => readSubagentEvents(path),
	lastEvent: passes => findLastEvent(path, readEvents, passes),
	findMarks: marks => findMarks(path, marks),
	findPromptResult: query => findPromptResult(path, query),
});
