import {decodeReceipt} from '../agents/registry.js';
import {firstLine, holdsFirstLine} from '../model/handoffs/first-line.js';
import {getHandoff} from '../model/handoffs/handoff.js';
import {readJournal} from '../model/journal.js';
import {parseLaunchVariable} from '../tracker/caller.js';
import {settleFirstLine} from '../tracker/receipts.js';

/** The hook of a receiver that reports its prompts, and nothing else: a configured agent's, or one that an earlier build set. */
export async function reportReceipt(input: string): Promise<void> {
	const launched = parseLaunchVariable(process.env.FORKLINE_RECEIVER);
	if (!launched) return;
	const journal = readJournal(launched.project);
	const receiver = journal.sessions[launched.id];
	const handoff = getHandoff(journal, receiver?.handoff);
	if (!receiver || !handoff || handoff.receipts[receiver.id]) return;

	const event = await decodeReceipt(input);
	if (event?.kind !== 'prompted' || !holdsFirstLine(event.prompt, firstLine(handoff))) return;
	await settleFirstLine(launched.project, handoff, receiver.id, {kind: 'hook-only'});
}
