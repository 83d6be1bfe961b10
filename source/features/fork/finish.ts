// What `fork`, `open` and `retry` do at a shell once a fork has started: edit, open, wait, and print.

import {findHandoff} from '../../model/find.js';
import {readJournal} from '../../model/journal.js';
import {getSession} from '../../model/sessions/session.js';
import type {Waiting} from '../../operation.js';
import {describeUsage, hookOnlyWords} from '../../tracker/view-words.js';
import {type HandoffView, handoffView, type SessionView, sessionView} from '../../tracker/views.js';
import {editInTerminal} from './edit.js';
import type {ForkShell, Started} from './input.js';
import {openHandoff} from './receiver.js';
import {finishTransfer} from './transfer/finish.js';
import {waitWithProgress} from './wait.js';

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

export async function finishFork(shell: ForkShell, started: Started, input: Waiting & {open: boolean}): Promise<void> {
	if (started.transfer) return finishTransfer(shell, started, input);
	const {context} = shell;
	const {project} = context;
	const {id, next} = started;
	if (next === 'edit') await editInTerminal(context, undefined, id, shell.lendTerminal);
	const receiver = next && input.open ? (await openHandoff(project, id, {again: false})).id : started.receiver;
	if (input.wait) await waitWithProgress(context, id, input.timeout, receiver);
	const journal = readJournal(project);
	const handoff = handoffView(project, journal, findHandoff(journal, id));
	const opened = getSession(journal, receiver === 'any' ? handoff.receivers.at(-1) : receiver);
	const session = opened ? sessionView(project, opened) : null;
	await shell.print({handoff, session}, () => deliveryLines(handoff, session));
}
