import {resolve} from 'node:path';
import {defaultAgent, openTranscript} from '../../agents/registry.js';
import type {Transcript} from '../../agents/transcript.js';
import {ForklineError} from '../../errors.js';
import {readRange, tryStat} from '../../system/files.js';

/** Opens the file that `--transcript` names, as one of the default agent's. */
export function openGivenTranscript(file: string): Promise<Transcript | undefined> {
	const path = resolve(file);
	const refuse = (cause: string) =>
		new ForklineError('bad-transcript', `${path} ${cause}`, `name one of ${defaultAgent.title}'s own .jsonl files`);
	if (!tryStat(path)?.isFile()) throw refuse('is not a file');
	if (readRange(path, 0, 4).includes(0)) throw refuse('is not UTF-8 text');
	return openTranscript(path);
}
