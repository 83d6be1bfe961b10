import type {TranscriptEvent} from './transcript.js';

/** The bytes of a transcript from `start` up to `end`. */
export type Span = {start: number; end: number};

/** Marks the events that lie in any of the spans. The events come in the order of their offsets. */
export function* markTakenBack(events: Iterable<TranscriptEvent>, spans: readonly Span[]): Generator<TranscriptEvent> {
	const ahead = spans.toSorted((one, other) => other.start - one.start);
	let reach = Number.NEGATIVE_INFINITY;
	for (const event of events) {
		for (let span = ahead.at(-1); span && span.start <= event.offset; span = ahead.at(-1)) {
			reach = Math.max(reach, span.end);
			ahead.pop();
		}
		if (event.offset < reach) event.takenBack = true;
		yield event;
	}
}
