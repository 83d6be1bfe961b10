// What the screen knows of the project's other machines.

import {age} from '../../text/time.js';
import type {HandoffView, MaybeStale, Overview, SessionView} from '../project/api.js';
import type {Intent} from './intent.js';
import type {ScreenState} from './state.js';

/** What the forms call the machine that the screen runs on, as `--machine` does. */
export const here = 'here';

type Item = {id: string} & MaybeStale;

/** Set while all that is known of a session, a handoff or a message is its last known state. */
export const findOutOfTouch = (item: Item | undefined) => item?.outOfTouch;

export const isInTouch = (item: Item) => !item.outOfTouch;

export function whyOutOfTouch(item: Item | undefined): string | undefined {
	const {machine, cause} = findOutOfTouch(item) ?? {};
	return machine && `Not possible now: ${cause ?? `Forkline is still connecting to ${machine}`}`;
}

export function describeAge(heardAt: number, now: number): string {
	const elapsed = age(heardAt, now);
	return elapsed === 'now' ? 'under 1m ago' : `${elapsed} ago`;
}

/** The names of the other machines of the selected row's project. */
export function listMachines({rows, index, overview, projects}: ScreenState): string[] {
	const id = rows[index]?.project?.id;
	const {machines = []} = projects.find(({project}) => project.id === id) ?? overview;
	return machines.map(({name}) => name);
}

/** An agent other than the session's own, which is installed where the session runs. */
export function findOtherAgent({agent, machine}: SessionView, overview: Overview): string | undefined {
	const installed = machine ? overview.machines?.find(({name}) => name === machine) : overview;
	return installed?.installedAgents.find(name => name !== agent);
}

/** For each other account of a session's agent on this machine, the newest session that has run on it. */
export function listOtherAccounts({agent, machine, account}: SessionView, {sessions}: Overview): SessionView[] {
	const others = sessions.filter(
		each => !each.machine && each.agent === agent && each.account && each.account !== account,
	);
	const newest = new Map(others.map(each => [each.account, each]));
	return machine || !account ? [] : [...newest.values()].filter(({outOfQuota}) => !outOfQuota);
}

/** A remote session's name, id and folder start with its machine's name and a colon. */
export const withoutMachine = ({machine}: SessionView, text: string) =>
	machine ? text.slice(machine.length + 1) : text;

/** It is bound for another machine, and has not arrived. */
export const isOnItsWay = ({sentTo, cameFrom, documentExists, firstLineDelivered}: HandoffView) =>
	!firstLineDelivered && Boolean(sentTo || (cameFrom && !documentExists));

const findPrefix = (text: string | undefined) => /^([^:/]+):/.exec(text ?? '')?.[1];

/** The other machine that an intent has to wait for, if there is one. */
export function findIntentMachine(intent: Intent, {overview}: ScreenState): string | undefined {
	const findHandoff = (id: string | undefined) => overview.handoffs.find(each => each.id === id)?.machine ?? undefined;
	if (intent.type === 'switch-project' || intent.type === 'add-project') return undefined;
	if (intent.type === 'new') return intent.machine;
	if (intent.type === 'fork') return intent.route?.to ?? findPrefix(intent.fork.source);
	if (intent.type === 'carry') return intent.route?.to ?? findHandoff(intent.handoff);
	if (intent.type === 'send') return intent.to.map(({id}) => findPrefix(id)).find(Boolean);
	if ('session' in intent) return findPrefix(intent.session);
	if ('message' in intent) return findPrefix(intent.message);
	if ('path' in intent) return findPrefix(intent.path);
	if ('handoffs' in intent) return intent.handoffs.map(id => findPrefix(id) ?? findHandoff(id)).find(Boolean);
	if ('handoff' in intent) return findHandoff(intent.handoff);
	const isForAll = ['resume-all', 'archive-consumed', 'list-prunable'].includes(intent.type);
	return (isForAll && overview.machines?.map(({name}) => name).join(', ')) || undefined;
}

/** What the screen shows until another machine has answered. */
export function waitFor(machine: string, {type}: Intent, {mode, notice}: ScreenState): Partial<ScreenState> {
	const wait = {text: `Waiting for ${machine}…`};
	const takesTerminal = type === 'attach' || type === 'shell' || type === 'edit';
	if (!takesTerminal) return notice ? {} : {notice: wait};
	return {mode: {kind: 'reaching', from: mode}, notice: wait};
}
