import type {Output} from '../../api/operations.js';
import type {ProjectApi} from '../../api/project-api.js';
import {askQuestion} from '../../screen/state/dialogs.js';
import type {Intent, IntentNamed} from '../../screen/state/intent.js';
import {type StatePatch, say} from '../../screen/state/state.js';
import type {Terminal} from '../../screen/terminal/terminal.js';
import {count} from '../../text/template.js';
import {lostHistoryLines} from '../../wording/prune.js';

export const openNext = (handoff: string): StatePatch => ({intent: {type: 'open', handoff, again: false}});

export const carryNext = (handoff: string, open = true): StatePatch => ({intent: {type: 'carry', handoff, open}});

export async function carry(api: ProjectApi, {handoff, route, open = true}: IntentNamed<'carry'>): Promise<StatePatch> {
	const order = {handoff, open};
	const {id, task} = await (route ? api.call('openAcross', {handoff, route}) : api.call('retryAcross', order));
	return {notice: {text: `${task} is on its way`, follows: {handoff: id, opens: open}}};
}

async function judge(api: ProjectApi, handoff: string) {
	const {status, needsAgreement} = await api.call('judgeHandoff', {handoff});
	return {status, needsAgreement, verdicts: {[handoff]: {verdict: status.verdict, at: Date.now()}}};
}

async function judgeAndOpen(api: ProjectApi, intent: IntentNamed<'open'>): Promise<StatePatch> {
	const {handoff, again, agreed} = intent;
	const {status, needsAgreement, verdicts} = await judge(api, handoff);
	if (needsAgreement && !agreed) {
		const title = `${status.task} is ${status.verdict}. Open it?`;
		return {
			verdicts,
			...askQuestion({title, lines: status.reasons, yes: 'Open it', intent: {...intent, agreed: true}}),
		};
	}
	const {id, name} = await api.call('openHandoff', {handoff, again});
	return {verdicts, notice: {text: `Opened ${name}`, follows: {session: id}}};
}

const beingOpened = new Set<string>();

/** One key opens a handoff, so a second press while it opens must do nothing. */
export async function openOrAsk(api: ProjectApi, intent: IntentNamed<'open'>): Promise<StatePatch> {
	if (beingOpened.has(intent.handoff)) return {};
	beingOpened.add(intent.handoff);
	return judgeAndOpen(api, intent).finally(() => beingOpened.delete(intent.handoff));
}

export async function editDocument(
	api: ProjectApi,
	terminal: Terminal,
	{handoff, open, across}: IntentNamed<'edit'>,
): Promise<StatePatch> {
	const {command, isTemplate} = await api.call('startEditing', {handoff});
	const editorSucceeded = await terminal.lendToEditor(command);
	await api.call('finishEditing', {handoff, isTemplate, editorSucceeded});
	// What the screen holds of the document is now old.
	if (across) return {document: undefined, ...carryNext(handoff, open)};
	return {document: undefined, ...(open ? openNext(handoff) : say('The document is ready'))};
}

export function reportArchived(handoffs: Output<'setArchived'>, archived: boolean): StatePatch {
	const [first] = handoffs;
	if (!first) return say('No consumed handoffs to archive');
	const what = handoffs.length === 1 ? first.task : count(handoffs.length, 'handoff');
	if (!archived) return say(`Brought back ${what}`);
	return say(`Archived ${what}`, {type: 'archive', handoffs: handoffs.map(({id}) => id), archived: false});
}

export async function askToPrune(api: ProjectApi): Promise<StatePatch> {
	const handoffs = await api.call('listPrunable', {});
	if (handoffs.length === 0) return say('Nothing to prune');
	const title = `Delete ${count(handoffs.length, 'document')} for good?`;
	const intent: Intent = {type: 'prune', handoffs: handoffs.map(({id}) => id)};
	const affected = [...new Set(handoffs.flatMap(handoff => handoff.lines))];
	const lines = [...lostHistoryLines(affected), ...handoffs.map(({path}) => path)];
	return askQuestion({title, lines, yes: 'Delete', intent});
}
