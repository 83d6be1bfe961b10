import {waitForHandoff} from '../../features/fork/wait.js';
import {findHandoff} from '../../model/find.js';
import {readJournal} from '../../model/journal.js';
import type {Project} from '../../store/project.js';
import {printable} from '../../text/printable.js';
import {type HandoffView, handoffView, sessionView} from '../../tracker/views.js';
import {handoffProgress} from '../../wording/states.js';
import {defaultTimeout, type WaitOptions} from '../shared/options.js';
import {print} from '../shared/output.js';

/** Waits for the receipt, or with no `receiver` for the document, and shows progress at a terminal. */
export async function follow(project: Project, id: string, timeout = defaultTimeout, receiver?: string): Promise<void> {
	let shown = '';
	const show = (text: string) => {
		if (process.stderr.isTTY && text !== shown) process.stderr.write(`\r\u001b[K${printable(text)}`);
		shown = text;
	};
	const onProgress = (handoff: HandoffView) => show(handoff.scribe ? handoffProgress(handoff, Date.now()) : '');
	await waitForHandoff(project, id, {seconds: timeout, receiver, onProgress}).finally(() => show(''));
}

/** The end of `fork`, `open` and `retry`. `receiver` is an id, `any` for one still to come, or nothing if none will. */
export async function finishDelivery(project: Project, id: string, receiver: string | undefined, options: WaitOptions) {
	if (options.wait) await follow(project, id, options.timeout, receiver);
	const journal = readJournal(project);
	const handoff = handoffView(project, journal, findHandoff(journal, id));
	const opened = journal.sessions[(receiver === 'any' ? handoff.receivers.at(-1) : receiver) ?? ''];
	return print({handoff, session: opened ? sessionView(project, opened) : null}, () => [
		`Handoff ${handoff.task} (${id}): ${handoff.scribe ? 'the scribe is writing it; see `forkline handoffs`' : handoff.state}`,
		`Document ${handoff.path}`,
		...(opened
			? [
					`Receiver ${opened.name} (${opened.id}): ${handoff.receipts[opened.id] ? 'first line delivered' : opened.agent ? 'delivery unconfirmed' : 'no receipt yet'}`,
				]
			: []),
	]);
}
