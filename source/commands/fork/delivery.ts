// What `fork`, `open` and `retry` share: waiting, and printing the handoff with its receiver.
import {waitForHandoff} from '../../features/fork/wait.js';
import {findHandoff} from '../../model/find.js';
import {readJournal} from '../../model/journal.js';
import {getSession} from '../../model/sessions/session.js';
import type {Project} from '../../store/project.js';
import {printable} from '../../text/printable.js';
import {type HandoffView, handoffView, type SessionView, sessionView} from '../../tracker/views.js';
import {describeUsage, handoffProgress, hookOnlyWords} from '../../wording/states.js';
import {defaultTimeout, type WaitOptions} from '../shared/options.js';
import {print} from '../shared/output.js';

/** Runs a step that can show one line of progress at a terminal. */
export function withProgressLine(step: (show: (text: string) => void) => Promise<void>): Promise<void> {
	let shown = '';
	function show(text: string): void {
		if (process.stderr.isTTY && text !== shown) process.stderr.write(`\r\u001b[K${printable(text)}`);
		shown = text;
	}
	return step(show).finally(() => show(''));
}

/** Waits for the receipt, or with no `receiver` for the document. */
export function waitWithProgress(project: Project, id: string, timeout = defaultTimeout, receiver?: string) {
	return withProgressLine(show => {
		const onProgress = (handoff: HandoffView) => show(handoffProgress(handoff, Date.now()));
		return waitForHandoff(project, id, {seconds: timeout, receiver, onProgress});
	});
}

function describeDelivery(handoff: HandoffView, receiver: SessionView): string {
	if (handoff.hookOnlyReceivers.includes(receiver.id)) return `first line delivered (${hookOnlyWords})`;
	if (handoff.receipts[receiver.id]) return 'first line delivered';
	return receiver.agentLacks.includes('status') ? 'delivery unconfirmed' : 'no receipt yet';
}

function deliveryLines(handoff: HandoffView, receiver: SessionView | null): string[] {
	const state = handoff.scribe ? 'the scribe is writing it; see `forkline handoffs`' : handoff.state;
	const lines = [`Handoff ${handoff.task} (${handoff.id}): ${state}`, `Document ${handoff.path}`];
	if (handoff.usage) lines.push(`The scribe used ${describeUsage(handoff)}`);
	if (receiver) lines.push(`Receiver ${receiver.name} (${receiver.id}): ${describeDelivery(handoff, receiver)}`);
	if (handoff.sourceStop) lines.push(`Source: ${handoff.sourceStop}`);
	return lines;
}

/** `receiver` is an id, `any` for one that is still to come, or nothing if none will. */
export async function finishDelivery(project: Project, id: string, receiver: string | undefined, options: WaitOptions) {
	if (options.wait) await waitWithProgress(project, id, options.timeout, receiver);
	const journal = readJournal(project);
	const handoff = handoffView(project, journal, findHandoff(journal, id));
	const opened = getSession(journal, receiver === 'any' ? handoff.receivers.at(-1) : receiver);
	const session = opened ? sessionView(project, opened) : null;
	return print({handoff, session}, () => deliveryLines(handoff, session));
}
