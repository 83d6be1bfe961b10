import {
	archiveMove,
	endedMenu,
	forkForm,
	handoffMenu,
	menu,
	messageForm,
	newSessionForm,
	question,
	reader,
	renameForm,
} from './dialogs.js';
import type {Row} from './rows.js';
import {bodyHeight, type Move, type ScreenState, selectedRow, views} from './state.js';

export type Binding = {
	name: string;
	keys: string[];
	help: string;
	/** The command that does the same. */
	command?: string;
	/** Its word in the footer, if it has a place there. */
	footer?: string | ((row: Partial<Row>, state: ScreenState) => string);
	/** Nothing, where the key does not apply. */
	act: (row: Partial<Row>, state: ScreenState) => Move | undefined | false;
};

const goTo = (state: ScreenState, index: number): Move => ({
	select: state.rows[Math.max(0, Math.min(state.rows.length - 1, index))]?.id,
});

const step = (by: (state: ScreenState) => number) => (_: unknown, state: ScreenState) =>
	goTo(state, state.index + by(state));

const viewAfter = (state: ScreenState, by: number) =>
	views.at((views.indexOf(state.view) + by) % views.length) ?? state.view;

function setFold({id, hasForks, folded}: Partial<Row>, {folds}: ScreenState, fold: boolean): Move | undefined {
	if (!id || !hasForks || fold === Boolean(folded)) return undefined;
	return {folds: new Set(fold ? [...folds, id] : [...folds].filter(other => other !== id))};
}

function enter({session, handoff}: Partial<Row>): Move | undefined {
	if (!session) return handoff && handoffMenu(handoff);
	return session.status === 'ended' ? endedMenu(session) : {intent: {type: 'attach', session: session.id}};
}

function stop({session, handoff, message}: Partial<Row>): Move | undefined {
	if (message?.state === 'queued') return {intent: {type: 'withdraw', message: message.id}};
	if (!session) return handoff?.scribe ? {intent: {type: 'cancel', handoff: handoff.id}} : undefined;
	if (session.status === 'ended') return undefined;
	return question(`Stop ${session.name}?`, ['Its conversation is kept, and can be resumed.'], 'Stop it', {
		type: 'stop',
		session: session.id,
	});
}

function actionsMenu(row: Partial<Row>, state: ScreenState): Move {
	const items = bindings
		.filter(binding => binding.command)
		.flatMap(({help, keys, act}) => {
			const move = act(row, state);
			return move ? [{label: help, key: keys[0] === 'enter' ? undefined : keys[0], move}] : [];
		});
	return menu('Actions', [], items);
}

export const helpLines = () => bindings.map(({keys, help}) => `${keys.join(' ').padEnd(18)}${help}`);

/** The one table of keys. It feeds dispatch, the footer, the actions menu, help and docs/keys.md. */
export const bindings: Binding[] = [
	{
		name: 'enter',
		keys: ['enter'],
		help: 'Attach to the session, or act on the handoff',
		command: 'attach, open, retry',
		footer: ({session}) => (session ? (session.status === 'ended' ? 'resume' : 'attach') : 'open'),
		act: enter,
	},
	{name: 'new', keys: ['n'], help: 'Start a session', command: 'new', footer: 'new', act: newSessionForm},
	{
		name: 'fork',
		keys: ['f'],
		help: 'Fork the session into a handoff',
		command: 'fork',
		footer: 'fork',
		act: ({session}) => session && forkForm(session),
	},
	{
		name: 'message',
		keys: ['m'],
		help: 'Send the session one line',
		command: 'send',
		footer: 'message',
		act: ({session}) => session && messageForm(session),
	},
	{
		name: 'archive',
		keys: ['a'],
		help: 'Archive the handoff, or bring it back',
		command: 'archive, unarchive',
		footer: ({handoff}) => (handoff?.archived ? 'unarchive' : 'archive'),
		act: ({handoff}) => handoff && archiveMove(handoff),
	},
	{
		name: 'archiveConsumed',
		keys: ['A'],
		help: 'Archive every consumed handoff',
		command: 'archive --consumed',
		act: () => ({intent: {type: 'archive-consumed'}}),
	},
	{
		name: 'undo',
		keys: ['u'],
		help: 'Undo the last archive or hide',
		command: 'unarchive, hide --undo',
		act: (_, {undo}) => undo && {intent: undo, undo: undefined},
	},
	{
		name: 'prune',
		keys: ['P'],
		help: 'List archived documents, and delete them',
		command: 'prune',
		act: () => ({intent: {type: 'list-prunable'}}),
	},
	{
		name: 'stop',
		keys: ['x'],
		help: 'Stop the session or scribe, or withdraw the message',
		command: 'stop, cancel',
		footer: ({session, message}) => (session ? 'stop' : message ? 'withdraw' : 'cancel'),
		act: stop,
	},
	{
		name: 'resume',
		keys: ['r'],
		help: 'Resume the ended session',
		command: 'resume',
		act: ({session}) => session?.status === 'ended' && {intent: {type: 'resume', session: session.id}},
	},
	{
		name: 'open',
		keys: ['o'],
		help: "Open, retry or edit the row's handoff",
		command: 'open, retry',
		act: ({handoff}) => handoff && handoffMenu(handoff),
	},
	{
		name: 'view',
		keys: ['v'],
		help: "Show the handoff's verdict and document",
		command: 'handoff status, handoff show',
		footer: 'view',
		act: ({handoff}) => handoff?.documentExists && {intent: {type: 'view', handoff: handoff.id}},
	},
	{
		name: 'rename',
		keys: ['e'],
		help: 'Rename the session',
		command: 'rename',
		act: ({session}) => session && renameForm(session),
	},
	{
		name: 'hide',
		keys: ['d'],
		help: 'Hide the session, or show it again',
		command: 'hide',
		act: ({session}) => session && {intent: {type: 'hide', session: session.id, hidden: !session.hidden}},
	},
	{
		name: 'showAll',
		keys: ['.'],
		help: 'Show or leave out what is hidden and archived',
		command: 'list --all, handoffs --all',
		act: (_, {showAll}) => ({showAll: !showAll}),
	},
	{name: 'actions', keys: ['space'], help: 'List what can be done with the row', act: actionsMenu},
	{name: 'down', keys: ['j', 'down'], help: 'Move down', act: step(() => 1)},
	{name: 'up', keys: ['k', 'up'], help: 'Move up', act: step(() => -1)},
	{name: 'pageDown', keys: ['pagedown', 'ctrl+d'], help: 'Move a page down', act: step(bodyHeight)},
	{name: 'pageUp', keys: ['pageup', 'ctrl+u'], help: 'Move a page up', act: step(state => -bodyHeight(state))},
	{name: 'first', keys: ['g', 'home'], help: 'Go to the first row', act: (_, state) => goTo(state, 0)},
	{name: 'last', keys: ['G', 'end'], help: 'Go to the last row', act: (_, state) => goTo(state, state.rows.length)},
	{
		name: 'fold',
		keys: ['h', 'left'],
		help: 'Fold its forks, or go to its source',
		act: (row, state) => setFold(row, state, true) ?? {select: row.parent},
	},
	{name: 'unfold', keys: ['l', 'right'], help: 'Unfold its forks', act: (row, state) => setFold(row, state, false)},
	{
		name: 'nextView',
		keys: ['tab'],
		help: 'Go to the next view',
		footer: (_, state) => viewAfter(state, 1),
		act: (_, state) => ({view: viewAfter(state, 1)}),
	},
	{
		name: 'previousView',
		keys: ['shift+tab'],
		help: 'Go to the view before',
		act: (_, state) => ({view: viewAfter(state, -1)}),
	},
	...views.map((view, index) => ({
		name: view,
		keys: [String(index + 1)],
		help: `Go to the ${view}`,
		act: () => ({view}),
	})),
	{name: 'help', keys: ['?'], help: 'Show these keys', footer: 'help', act: () => reader('Keys', helpLines())},
	{name: 'suspend', keys: ['ctrl+z'], help: 'Suspend the screen', act: () => ({intent: {type: 'suspend'}})},
	{
		name: 'quit',
		keys: ['q', 'ctrl+c'],
		help: 'Quit; sessions and forks go on',
		footer: 'quit',
		act: () => ({intent: {type: 'quit'}}),
	},
];

export function moveFor(state: ScreenState, key: string): Move | undefined {
	return bindings.find(({keys}) => keys.includes(key))?.act(selectedRow(state) ?? {}, state) || undefined;
}

/** The keys that apply now, each with its word. */
export function footerHints(state: ScreenState): [key: string, word: string][] {
	const row = selectedRow(state) ?? {};
	return bindings.flatMap(({keys: [key], footer, act}) =>
		key && footer && act(row, state)
			? [[key, typeof footer === 'string' ? footer : footer(row, state)] as [string, string]]
			: [],
	);
}
