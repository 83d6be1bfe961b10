import {openTranscript} from '../../agents/registry.js';
import type {Transcript} from '../../agents/transcript.js';
import {attempt, tryStat} from '../../system/files.js';
import type {Sidecar} from '../sidecar.js';

type Source = NonNullable<Sidecar['source']>;
type Activity = {prompts: number; calls: number};

function countActivity(transcript: Transcript, {bytes, asOf}: Source): Activity {
	const activity = {prompts: 0, calls: 0};
	const seenAt = Date.parse(asOf);
	for (const event of transcript.events(bytes)) {
		if (event.at <= seenAt) continue;
		if (event.kind === 'call') activity.calls++;
		if (event.kind === 'prompt' || (event.kind === 'notice' && event.startsTurn)) activity.prompts++;
	}
	return activity;
}

/** The prompts and tool calls that a document's writer did not see; nothing if the transcript cannot be read. */
export async function readLaterActivity(source: Source): Promise<Activity | undefined> {
	if (!tryStat(source.transcript)?.isFile()) return undefined;
	const transcript = await openTranscript(source.transcript, source.agent);
	return transcript && attempt(() => countActivity(transcript, source));
}
