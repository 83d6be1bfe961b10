// Claude Code does not end a waiting hook when the user allows a tool at its terminal, so the hook watches for that.
import * as z from 'zod/mini';
import {readJson} from '../../system/files.js';
import type {Dialog} from '../requests.js';
import {processFile} from './process-files.js';
import {followCalls} from './request-calls.js';
import type {RequestInput} from './request-input.js';

const statusSchema = z.object({
	status: z.string(),
	waitingFor: z.optional(z.string()),
	statusUpdatedAt: z.optional(z.number()),
});

type Status = z.infer<typeof statusSchema>;

/** Dialogs that queue up share one spell of waiting. Its time changes within it only with the kind of dialog in front. */
function hasSpellEnded(before: Status, now: Status): boolean {
	if (now.status !== 'waiting') return true;
	return now.waitingFor === before.waitingFor && now.statusUpdatedAt !== before.statusUpdatedAt;
}

/** For a subagent in the background, Claude Code holds the dialog back until every hook has ended. */
const foregroundSchema = z.object({requestShape: z.literal('foreground')});

export function findDialog(input: RequestInput, pid: number): Dialog | undefined {
	const subagent = input.agent_id && input.transcript_path.replace(/\.jsonl$/, `/subagents/agent-${input.agent_id}`);
	if (subagent && !readJson(`${subagent}.meta.json`, foregroundSchema)) return undefined;
	const transcript = subagent ? `${subagent}.jsonl` : input.transcript_path;
	const lookAtCalls = followCalls(transcript, input, performance.timeOrigin);
	const statusFile = processFile(pid);
	let last: Status | undefined;

	return {
		isShown() {
			last = readJson(statusFile, statusSchema);
			return last?.status === 'waiting';
		},
		isOver() {
			// A file that is being written cannot be read, and tells nothing.
			const now = readJson(statusFile, statusSchema) ?? last;
			if (last && now && hasSpellEnded(last, now)) return true;
			last = now;
			return lookAtCalls().haveAllEnded;
		},
		findPlace: () => lookAtCalls().place,
	};
}
