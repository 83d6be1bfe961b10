import {resolve} from 'node:path';
import {builtInAgents, openTranscript} from '../../agents/registry.js';
import type {Transcript} from '../../agents/transcript.js';
import {ForklineError} from '../../errors.js';
import {readRange, tryStat} from '../../system/files.js';

const mostEventsTried = 50;

/** An agent finds only damage, or nothing, in another agent's transcript. */
function isReadable(transcript: Transcript): boolean {
	let tried = 0;
	for (const {kind} of transcript.events()) {
		if (kind !== 'damage') return true;
		if (++tried === mostEventsTried) break;
	}
	return false;
}

/** Opens the file that `--transcript` names, as one of whichever agent can read it. */
export async function openGivenTranscript(file: string): Promise<Transcript | undefined> {
	const path = resolve(file);
	const refuse = (cause: string) =>
		new ForklineError('bad-transcript', `${path} ${cause}`, "name one of an agent's own .jsonl files");
	if (!tryStat(path)?.isFile()) throw refuse('is not a file');
	if (readRange(path, 0, 4).includes(0)) throw refuse('is not UTF-8 text');
	for (const {name} of builtInAgents) {
		const transcript = await openTranscript(path, name);
		if (transcript && isReadable(transcript)) return transcript;
	}
	return openTranscript(path);
}
