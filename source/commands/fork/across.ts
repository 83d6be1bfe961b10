// What `fork`, `open` and `retry` do when another machine is involved: edit, wait, and print.
import {waitForDocument} from '../../api/carry/carrier.js';
import {withEnds} from '../../api/carry/ends.js';
import {heldError} from '../../api/carry/failure.js';
import {retryAcross} from '../../api/carry/open-across.js';
import {describeTrip, waitForTrip} from '../../api/carry/outcome.js';
import type {Started} from '../../api/carry/set-out.js';
import {qualify} from '../../api/joined/qualify.js';
import type {Place} from '../../api/operations/operation.js';
import {errorCode, explain} from '../../errors.js';
import {editDocument} from '../../features/fork/edit.js';
import {readTransfer, type Transfer} from '../../model/handoffs/transfer.js';
import {describeUsage, hookOnlyWords} from '../../wording/states.js';
import {defaultTimeout, type WaitOptions} from '../shared/options.js';
import {print, remark} from '../shared/output.js';
import {lendTerminal} from '../shared/terminal.js';
import {withProgressLine} from './delivery.js';

/** The document is edited on the source's machine, before it goes anywhere. */
async function edit(place: Place, {id: handoff, from, open}: Transfer): Promise<void> {
	await withEnds(place, {from, to: from}, async ({source}) => {
		await withProgressLine(show => waitForDocument(source, handoff, show)).catch(error => {
			// With no scribe, the user can still write it.
			if (errorCode(error) !== 'handoff-failed') throw error;
			remark(explain(error).message);
		});
		if (!source.far) return editDocument(place.project, handoff, lendTerminal);
		const {command, isTemplate = false} = await source.far.openTerminal({kind: 'edit', handoff});
		const editorSucceeded = await lendTerminal(command);
		await source.far.call('finishEditing', {handoff, isTemplate, editorSucceeded});
	});
	await retryAcross(place, {handoff, open});
}

function describeReceiver({arrival, to}: Transfer): string[] {
	if (!arrival?.receiver) return [];
	const {id, name} = arrival.receiver;
	const receipt = arrival.receipts.find(({session}) => session === id);
	const delivery = receipt?.hookOnly ? `first line delivered (${hookOnlyWords})` : 'first line delivered';
	return [`Receiver ${qualify(to, name)} (${qualify(to, id)}): ${receipt ? delivery : 'no receipt yet'}`];
}

function tripLines({transfer, handoff, session}: Awaited<ReturnType<typeof describeTrip>>): string[] {
	const {arrival, to} = transfer;
	const listing = handoff.machine === null ? 'forkline handoffs' : `forkline handoffs --machine ${handoff.machine}`;
	const state =
		arrival || !transfer.worker ? handoff.state : `on its way to ${to ?? 'this machine'}; see \`${listing}\``;
	const document = arrival ? qualify(to, arrival.path) : qualify(handoff.machine, handoff.path);
	const lines = [`Handoff ${handoff.task} (${qualify(handoff.machine, handoff.id)}): ${state}`, `Document ${document}`];
	if (handoff.usage) lines.push(`The scribe used ${describeUsage(handoff)}`);
	// A later receiver starts in the main checkout, if the worktree has been landed or removed.
	if (arrival?.folder && (session?.cwd ?? arrival.folder) === arrival.folder)
		lines.push(`Worktree ${qualify(to, arrival.folder)}, on the branch ${arrival.branch}`);
	lines.push(...describeReceiver(transfer));
	if (handoff.sourceStop) lines.push(`Source: ${handoff.sourceStop}`);
	return lines;
}

export async function finishTrip(place: Place, started: Started, options: WaitOptions): Promise<void> {
	const {project} = place;
	const {id, task} = started;
	const transfer = readTransfer(project, id);
	if (started.isRepeat && !transfer?.isOver) remark(`Going on with ${task} (${id}), which was asked for before.`);
	if (transfer && started.next === 'edit') await edit(place, transfer);
	// As on one machine, only the scribe and the receipt are not waited for.
	if (options.wait || !started.isWriting || started.next === 'edit') {
		const wait = {seconds: options.timeout ?? defaultTimeout, until: options.wait ? 'receipt' : 'receiver'} as const;
		await withProgressLine(show => waitForTrip(project, id, {...wait, show}));
	}
	if (started.willBeHeld && !options.wait) {
		const {message, hint} = heldError(id, transfer?.to ?? '');
		remark(`note: ${message}; ${hint}`);
	}
	const outcome = await describeTrip(place, id);
	return print({handoff: outcome.handoff, session: outcome.session}, () => tripLines(outcome));
}
