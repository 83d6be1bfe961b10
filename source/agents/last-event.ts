import {searchEnds} from '../system/json-lines.js';
import type {TranscriptEvent} from './transcript.js';

type ReadEvents = (path: string, from: number) => Iterable<TranscriptEvent>;

/** The last event that stands in a transcript's main conversation and passes. Only the end of the file is read. */
export function findLastEvent(
	path: string,
	readEvents: ReadEvents,
	passes: (event: TranscriptEvent) => boolean,
	end?: number,
) {
	return searchEnds(
		path,
		from => {
			let last: TranscriptEvent | undefined;
			for (const event of readEvents(path, from))
				if (!event.bySubagent && !event.takenBack && passes(event)) last = event;
			return last;
		},
		end,
	);
}
