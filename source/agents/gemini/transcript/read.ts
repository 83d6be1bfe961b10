import {findLastEvent, markTakenBack, type Transcript, type TranscriptEvent} from '../../transcript.js';
import {Decoder} from './decoder.js';
import {listSubagentFiles, readChatFolder} from './paths.js';
import {findPromptResult} from './prompt-result.js';
import {listTakenBack, readOriginalEntries} from './rewinds.js';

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
