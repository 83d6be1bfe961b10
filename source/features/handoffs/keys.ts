import {defineListGroup, onHandoff, type Selection} from '../../screen/keys/binding.js';
import {startReader} from '../../screen/reader/reader.js';
import {askQuestion, menuItem, openMenu} from '../../screen/state/dialogs.js';
import type {Intent} from '../../screen/state/intent.js';
import {here, isOnItsWay, listMachines} from '../../screen/state/machines.js';
import type {MenuItem, ScreenState, StatePatch} from '../../screen/state/state.js';
import type {HandoffView} from '../../tracker/views.js';

/** The commands and `--json` say "consumed" of a handoff that the screen calls delivered. */
export const stateWord = ({state}: HandoffView) => (state === 'consumed' ? 'delivered' : state);

export function toggleArchived({id, task, state, archived, shared, machine}: HandoffView): StatePatch {
	const intent: Intent = {type: 'archive', handoffs: [id], archived: !archived};
	if (!archived && shared && !machine) {
		return openMenu(
			`Archive ${task}?`,
			[`It is shared on ${shared.remote}. Copies cannot be recalled.`],
			[
				{key: 'y', ...menuItem('Archive it, and leave it shared', intent)},
				{key: 'u', ...menuItem(`Archive it, and take it off ${shared.remote}`, {...intent, unshares: true})},
				{key: 'n', label: 'No', patch: {}},
			],
		);
	}
	if (archived || state === 'consumed') return {intent};
	const lines = [
		state === 'missing' ? 'Its document is missing.' : 'Forkline has not seen it delivered. Archiving deletes nothing.',
	];
	return askQuestion({title: `Archive ${task}?`, lines, yes: 'Archive it', intent});
}

function listStepsAcross({id: handoff, documentExists, carrying}: HandoffView): MenuItem[] {
	if (carrying) return [];
	const again = menuItem('Go on taking it to the other machine', {type: 'carry', handoff});
	if (documentExists) return [again];
	return [
		again,
		menuItem('Draft it with no model', {type: 'draft', handoff, across: true}),
		menuItem('Write it in my editor', {type: 'edit', handoff, open: true, across: true}),
	];
}

function listNextSteps(view: HandoffView, {overview}: ScreenState): MenuItem[] {
	const {id: handoff, state, scribe, source, generation} = view;
	if (scribe) return [menuItem('Stop writing it', {type: 'cancel', handoff})];
	if (isOnItsWay(view)) return listStepsAcross(view);
	if (state === 'consumed') return [menuItem('Open one more session on it', {type: 'open', handoff, again: true})];
	if (state === 'ready') {
		return [
			menuItem('Open a new session on it', {type: 'open', handoff, again: false}),
			menuItem('Edit the document', {type: 'edit', handoff, open: false}),
		];
	}
	if (generation !== null) return [menuItem('Restore the document', {type: 'restore', handoff})];
	if (state === 'missing' || !source) return [];
	const withoutScribe = [
		menuItem('Draft it with no model', {type: 'draft', handoff}),
		menuItem('Write it in my editor', {type: 'edit', handoff, open: true}),
	];
	const sourceSession = overview.sessions.find(({id}) => id === source);
	if (sourceSession?.agentLacks.includes('scribe')) return withoutScribe;
	return [menuItem('Try writing it again', {type: 'retry', handoff}), ...withoutScribe];
}

/** Nothing stands between it and its first receiver. */
export const isReadyToOpen = ({state, scribe, failure, archived, receivers}: HandoffView) =>
	state === 'ready' && !scribe && !failure && !archived && receivers.length === 0;

const opensAtOnce = (handoff: HandoffView) => isReadyToOpen(handoff) && !isOnItsWay(handoff);

export const describeOpening = (handoff: HandoffView) =>
	opensAtOnce(handoff) ? 'Open a new session on this handoff' : "List this handoff's next steps";

/** Opens a ready handoff's receiver. For any other handoff, it offers the next steps. */
export function openHandoff(handoff: HandoffView, state: ScreenState): StatePatch {
	if (opensAtOnce(handoff)) return {intent: {type: 'open', handoff: handoff.id, again: false}};
	const archive = {label: handoff.archived ? 'Bring it back' : 'Archive it', patch: toggleArchived(handoff)};
	const lines = [handoff.failure ?? handoff.carrying ?? []].flat();
	return openMenu(`${handoff.task}: ${stateWord(handoff)}`, lines, [...listNextSteps(handoff, state), archive]);
}

export function whyNotEdit({scribe, documentExists}: HandoffView): string | undefined {
	if (scribe) return 'This handoff is still being written';
	return documentExists ? undefined : 'This handoff has no document to edit';
}

export const editHandoff = ({id}: HandoffView): StatePatch => ({intent: {type: 'edit', handoff: id, open: false}});

function whyNotOpenElsewhere({scribe, documentExists}: HandoffView, state: ScreenState): string | undefined {
	if (listMachines(state).length === 0) return 'This project has no other machine. Add one with `forkline machine add`';
	if (scribe) return 'This handoff is still being written';
	return documentExists ? undefined : 'This handoff has no document to open';
}

function chooseMachine({id: handoff, task, machine: from}: HandoffView, state: ScreenState): StatePatch {
	const others = [null, ...listMachines(state)].filter(name => name !== from);
	const items = others.map(to => menuItem(to ?? here, {type: 'carry', handoff, route: {from, to}}));
	return openMenu(`Open ${task} on which machine?`, [], items);
}

const findPath = ({session, handoff, project}: Selection) => handoff?.path ?? session?.cwd ?? project?.root;

function copyPath(row: Selection): StatePatch {
	const text = findPath(row);
	const what = row.handoff ? "the document's path" : "the folder's path";
	return text ? {intent: {type: 'copy', text, what}} : {};
}

export const handoffKeys = defineListGroup('Handoffs', [
	{
		name: 'open',
		keys: ['o'],
		help: 'Open a new session on a handoff, or list its next steps',
		helpOnRow: ({handoff}) => handoff && describeOpening(handoff),
		command: 'open, retry',
		...onHandoff({act: openHandoff}),
	},
	{
		name: 'openElsewhere',
		keys: ['O'],
		help: 'Open this handoff on another machine',
		command: 'open --machine',
		...onHandoff({whyNot: whyNotOpenElsewhere, act: chooseMachine}),
	},
	{
		name: 'edit',
		keys: ['i'],
		help: 'Edit this handoff',
		command: 'fork --edit',
		...onHandoff({whyNot: whyNotEdit, act: editHandoff}),
	},
	{
		name: 'view',
		keys: ['v'],
		help: 'Read this handoff, and see whether it still holds',
		command: 'handoff status, handoff show',
		footer: 'view',
		...onHandoff({
			whyNot: ({documentExists}) => (documentExists ? undefined : 'This handoff has no document to show'),
			act: ({id, task}) => ({mode: startReader(task, {kind: 'document', handoff: id})}),
		}),
	},
	{
		name: 'copyPath',
		keys: ['y'],
		help: "Copy the path of a handoff, or of a session's folder",
		helpOnRow: ({handoff}) => `Copy the path of this ${handoff ? 'handoff' : "row's folder"}`,
		command: 'copy',
		whyNot: row => (findPath(row) ? undefined : 'Select a session, a handoff or a project first'),
		act: copyPath,
	},
	{
		name: 'copyFirstLine',
		keys: ['Y'],
		help: 'Copy the line that starts a session on this handoff',
		command: 'copy --first-line',
		...onHandoff({act: ({id}) => ({intent: {type: 'copy-first-line', handoff: id}})}),
	},
]);
