// An agent that restarts itself keeps its command line, and so would do the work of its first prompt twice.
import {createHash} from 'node:crypto';
import type {HookReply} from '../agents/hooks.js';
import {runFile} from '../model/sessions/run-status.js';
import {readText, writeWhole} from '../system/files.js';
import type {Caller} from '../tracker/caller.js';

const block = "Forkline held back this session's first prompt, which the restart would have sent a second time.";

/** Refuses a run's first prompt once in each later process. After that, it is the user who sends it. */
export function refuseReplay(caller: Caller, prompt: string, sender: number): HookReply | undefined {
	const path = runFile(caller.project.store, caller.status?.run ?? caller.launchRun ?? caller.run, 'first-prompt');
	const hash = createHash('sha256').update(prompt).digest('hex');
	const [firstHash, lastSender] = readText(path)?.split(' ') ?? [];
	const isReplay = firstHash === hash && Number(lastSender) !== sender;
	if (isReplay || !firstHash) writeWhole(path, `${hash} ${sender}`);
	return isReplay ? {block} : undefined;
}
