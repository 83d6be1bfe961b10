import {searchEnds} from '../system/json-lines.js';
import type {TranscriptEvent} from './transcript.js';

type ReadEvents = (path: string, from: number) => Iterable<TranscriptEvent>;

/** The last event of a transcript's main conversation that passes. Only the end of the file is read. */
export function findLastEvent(path: string, readEvents: ReadEvents, passes: (event: TranscriptEvent) => boolean) {
	return searchEnds(path, from => {
		let last: TranscriptEvent | undefined;
		for (const event of readEvents(path, from)) if (!event.bySubagent && passes(event)) last = event;
		return last;
	});
}
