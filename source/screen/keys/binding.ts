import type {Overview} from '../../features/overview/overview.js';
import type {HandoffView, SessionView} from '../../tracker/views.js';
import {whyOutOfTouch} from '../state/machines.js';
import type {Row} from '../state/rows.js';
import {type ScreenState, type StatePatch, selectedRow} from '../state/state.js';
import type {Key} from '../terminal/key-parser.js';

/** What a key does to its target, which is the selected row or the open dialog. */
export type Action<Target> = {
	/** Why the key does not apply now, if it does not. Pressing it then shows this, and the footer leaves it out. */
	whyNot?: (target: Target, state: ScreenState) => string | undefined;
	act: (target: Target, state: ScreenState) => StatePatch;
};

export type BindingFacts = {
	/** The action's name in the `keys` setting. The keys of dialogs have none, and cannot be changed. */
	name?: string;
	keys: string[];
	help: string;
	/** The command that does the same. */
	command?: string;
	/** How the footer writes the keys. By default it shows the first key. */
	footerKeys?: string;
};

export type Binding<Target> = BindingFacts &
	Action<Target> & {
		/** What it does to this target, for a key that does different things. Asked only while the key applies. */
		helpOnRow?: (target: Target, state: ScreenState) => string | undefined;
		/** Its word in the footer, if it has a place there. */
		footer?: string | ((target: Target, state: ScreenState) => string);
	};

type GroupDefinition<Target> = {
	title: string;
	/** The group's keys are in force while this finds a target. */
	findTarget: (state: ScreenState) => Target | undefined;
	bindings: Binding<Target>[];
	/** Takes a key that no binding has, such as a letter typed into a field. */
	onOtherKey?: (target: Target, key: Key, state: ScreenState) => StatePatch;
};

/** A binding that has been given its target. */
export type ActiveBinding = {
	binding: BindingFacts;
	whyNot(): string | undefined;
	help(): string;
	act(): StatePatch;
	footer(): string | undefined;
};

export type KeyGroup = {
	title: string;
	bindings: BindingFacts[];
	/** Nothing, while the group's keys are not in force. */
	activate(state: ScreenState): {bindings: ActiveBinding[]; onOtherKey(key: Key): StatePatch | undefined} | undefined;
};

export function defineGroup<Target>({title, findTarget, bindings, onOtherKey}: GroupDefinition<Target>): KeyGroup {
	function activate(state: ScreenState): ReturnType<KeyGroup['activate']> {
		const target = findTarget(state);
		if (target === undefined) return undefined;
		return {
			bindings: bindings.map(binding => ({
				binding,
				whyNot: () => binding.whyNot?.(target, state),
				help: () => (!binding.whyNot?.(target, state) && binding.helpOnRow?.(target, state)) || binding.help,
				act: () => binding.act(target, state),
				footer: () => (typeof binding.footer === 'function' ? binding.footer(target, state) : binding.footer),
			})),
			onOtherKey: key => onOtherKey?.(target, key, state),
		};
	}
	return {title, bindings, activate};
}

/** The selected row. In an empty list it has no parts. */
export type Selection = Partial<Row>;

function findSelection(state: ScreenState): Selection | undefined {
	const isInList = state.mode.kind === 'browse' || state.mode.kind === 'preview';
	return isInList ? (selectedRow(state) ?? {}) : undefined;
}

/** Keys that are in force while no dialog is open. */
export const defineListGroup = (title: string, bindings: (Binding<Selection> & {name: string})[]) =>
	defineGroup({title, findTarget: findSelection, bindings});

export const onSession = ({whyNot, act}: Action<SessionView>): Action<Selection> => ({
	whyNot: ({session}, state) =>
		session ? (whyOutOfTouch(session) ?? whyNot?.(session, state)) : 'Select a session first',
	act: ({session}, state) => (session ? act(session, state) : {}),
});

export const onHandoff = ({whyNot, act}: Action<HandoffView>): Action<Selection> => ({
	whyNot: ({handoff}, state) =>
		handoff
			? (whyOutOfTouch(handoff) ?? whyNot?.(handoff, state))
			: 'Select a handoff first, or a session that came from one',
	act: ({handoff}, state) => (handoff ? act(handoff, state) : {}),
});

/** The keys of a binding, after the `keys` setting. */
export function currentKeys({keymap}: ScreenState, {name, keys}: BindingFacts): string[] {
	if (name === undefined) return keys;
	return keymap[name] ?? keys;
}

/** A key for the whole project applies if the project has something for it. The Projects view does not know that of others. */
export const unlessProjectHas =
	(has: (overview: Overview) => boolean, reason: string) =>
	(_: Selection, {view, overview}: ScreenState) =>
		view === 'projects' || has(overview) ? undefined : reason;
