import {qualify, splitMachine} from '../../model/address.js';
import type {ProjectApi} from '../../screen/project/api.js';
import {askQuestion} from '../../screen/state/dialogs.js';
import type {Intent, IntentNamed} from '../../screen/state/intent.js';
import {here} from '../../screen/state/machines.js';
import {type StatePatch, say} from '../../screen/state/state.js';
import type {Terminal} from '../../screen/terminal/terminal.js';
import {count} from '../../text/template.js';
import type {HandoffView} from '../../tracker/views.js';

export const openNext = (handoff: string): StatePatch => ({intent: {type: 'open', handoff, again: false}});

export const carryNext = (handoff: string, open = true): StatePatch => ({intent: {type: 'carry', handoff, open}});

export async function carry(api: ProjectApi, {handoff, route, open = true}: IntentNamed<'carry'>): Promise<StatePatch> {
	// This machine leads a handoff from one machine to another, whichever they are.
	const started = await (route
		? api.call('open', {target: qualify(route.from, handoff), machine: route.to ?? here}, {machine: null})
		: api.call('retry', {target: handoff, open}, {machine: null}));
	if ('message' in started) return {};
	const {id, task} = started;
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
	const {machine, id, name} = (await api.call('openReceiver', {handoff, again})).session;
	return {verdicts, notice: {text: `Opened ${qualify(machine, name)}`, follows: {session: qualify(machine, id)}}};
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

/** This machine, and the others that can be reached. */
const listReachable = (api: ProjectApi) => [
	null,
	...api.listMachines().flatMap(({name, outOfTouch}) => (outOfTouch ? [] : name)),
];

/** Two copies are one handoff. */
function reportArchived(copies: HandoffView[], archived: boolean): StatePatch {
	const ids = [...new Set(copies.map(({id}) => id))];
	const last = copies.at(-1);
	if (!last) return say('No delivered handoffs to archive');
	const what = ids.length === 1 ? qualify(last.machine, last.task) : count(ids.length, 'handoff');
	const shared = copies.find(each => each.shared)?.shared;
	return archived
		? say(`Archived ${what}${shared ? `, still shared on ${shared.remote}` : ''}`, {
				type: 'archive',
				handoffs: ids,
				archived: false,
			})
		: say(`Brought back ${what}`);
}

/** An id stands for every copy that can be reached. */
export async function archive(
	api: ProjectApi,
	{handoffs, archived, unshares}: IntentNamed<'archive'>,
): Promise<StatePatch> {
	for (const handoff of unshares ? handoffs : []) await api.call('unshare', {handoff});
	const changed = await Promise.all(
		listReachable(api).map(machine => api.call('setArchived', {handoffs, archived}, {machine})),
	);
	return reportArchived(
		changed.flatMap(each => each.handoffs),
		archived,
	);
}

export async function archiveConsumed(api: ProjectApi): Promise<StatePatch> {
	const changed = await Promise.all(
		listReachable(api).map(machine => api.call('archive', {consumed: true}, {machine})),
	);
	return reportArchived(
		changed.flatMap(each => each.handoffs),
		true,
	);
}

export async function askToPrune(api: ProjectApi): Promise<StatePatch> {
	const plans = await Promise.all(listReachable(api).map(machine => api.call('prune', {}, {machine})));
	const handoffs = plans.flatMap(plan => plan.handoffs);
	if (handoffs.length === 0) return say('Nothing to prune');
	const title = `Delete ${count(handoffs.length, 'document')} for good?`;
	const intent: Intent = {type: 'prune', handoffs: handoffs.map(({machine, id}) => qualify(machine, id))};
	const affected = [...new Set(plans.flatMap(plan => plan.lines))];
	const warning = `These sessions will lose the earlier conversations and words stored with them: ${affected.join(', ')}`;
	const lines = [
		...(affected.length > 0 ? [warning] : []),
		...handoffs.map(({machine, path}) => qualify(machine, path)),
	];
	return askQuestion({title, lines, yes: 'Delete', intent});
}

export async function prune(api: ProjectApi, addresses: string[]): Promise<StatePatch> {
	const copies = addresses.map(splitMachine);
	const pruneOn = (machine: string | null) =>
		api.call('prune', {agreed: copies.flatMap(copy => (copy.machine === machine ? copy.bare : []))}, {machine});
	const done = await Promise.all([...new Set(copies.map(({machine}) => machine))].map(pruneOn));
	return {...say(`Deleted ${count(done.flatMap(({deleted}) => deleted).length, 'document')}`), undo: undefined};
}
