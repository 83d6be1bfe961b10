// The sessions of one or more machines as one tree, in text or for Mermaid.

import {defaultAgent} from '../../agents/registry.js';
import {isNearCompaction} from '../../model/sessions/attention.js';
import {layOut, withSources} from '../../model/sessions/tree.js';
import {thisMachine} from '../../store/machines.js';
import {wantsAscii} from '../../store/settings.js';
import {attempt} from '../../system/files.js';
import {toAscii} from '../../text/ascii.js';
import {table} from '../../text/table.js';
import {age} from '../../text/time.js';
import {truncate} from '../../text/width.js';
import {
	backgroundWords,
	contextUse,
	describeCompactions,
	statusWord,
	wantOrStatusWord,
} from '../../tracker/view-words.js';
import type {HandoffView, SessionView} from '../../tracker/views.js';

/** `lastKnownAt` is set if its machine gave no answer. */
export type ListedSession = SessionView & {lastKnownAt?: number | null};

/** A handoff that went to another machine. `source` is the address of its source. */
export type SentEdge = NonNullable<HandoffView['sentTo']> & {source: string};

/** A project's sessions, and those of them that were asked for. */
export type ProjectListing = {root: string; all: ListedSession[]; shown: ListedSession[]; sent: () => SentEdge[]};

export const address = (machine: string | null, name: string) =>
	machine === null || machine === thisMachine ? name : `${machine}:${name}`;

type Linked = {id: string; parent?: string};

/** Two machines' clocks may differ, so times cannot put a source before its receiver. */
function putSourcesFirst<Node extends Linked>(nodes: Node[]): Node[] {
	const waiting = new Map(nodes.map(node => [node.id, node]));
	return nodes.flatMap(({id}) => {
		const chain: Node[] = [];
		for (let node = waiting.get(id); node; node = node.parent === undefined ? undefined : waiting.get(node.parent)) {
			waiting.delete(node.id);
			chain.push(node);
		}
		return chain.reverse();
	});
}

/** A node's `id` and `parent` are addresses. Its edges to sessions that are not listed are `sentTo` and `cameFrom`. */
export function treeNodes({all, shown, sent}: ProjectListing) {
	const addressesOf = (sessions: SessionView[]) => new Set(sessions.map(({machine, id}) => address(machine, id)));
	const [listed, wanted] = [addressesOf(all), addressesOf(shown)];
	const leaving = sent().filter(({machine, session}) => session === null || !listed.has(address(machine, session)));
	const nodes = all.map(session => {
		const {machine, source, hidden, createdAt} = session;
		const id = address(machine, session.id);
		const parent = source ? address(source.machine ?? machine, source.session) : undefined;
		const isSourceListed = parent === undefined || listed.has(parent);
		return {
			id,
			parent,
			createdAt,
			session,
			masked: hidden && !wanted.has(id),
			sentTo: leaving.filter(edge => edge.source === id),
			cameFrom: source?.machine && !isSourceListed ? address(source.machine, source.name ?? source.session) : undefined,
		};
	});
	const crosses = all.some(({source}) => source?.machine);
	return withSources(crosses ? putSourcesFirst(nodes) : nodes, ({id}) => wanted.has(id));
}

const widestActivity = 80;

/** An error is shown whole, and what a session waits for is not said twice. */
function describeActivity({error, activity, waitingFor}: SessionView): string | null {
	if (error) return error;
	return activity && activity !== waitingFor ? truncate(activity, widestActivity) : null;
}

export function describeAge(lastKnownAt: number): string {
	const elapsed = age(lastKnownAt, Date.now());
	return `last known ${elapsed === 'now' ? 'under a minute' : elapsed} ago`;
}

const nameReceiver = ({machine, name}: SentEdge) => (name === null ? machine : address(machine, name));

export function treeLines(listing: ProjectListing): string[] {
	const ascii = attempt(wantsAscii);
	const rows = layOut(treeNodes(listing)).map(({node: {session, masked, sentTo, cameFrom}, prefix: lines}) => {
		const prefix = ascii ? toAscii(lines) : lines;
		if (masked) return [`${prefix}(hidden)`];
		const notes = [
			session.lastKnownAt && describeAge(session.lastKnownAt),
			session.source && `via ${session.source.via}${cameFrom ? ` from ${cameFrom}` : ''}`,
			...new Set(sentTo.map(edge => `handed off to ${nameReceiver(edge)}`)),
			session.agent !== defaultAgent.name && session.agent,
			session.computer && `on ${session.computer}, as last reported`,
			session.hidden && 'hidden',
			session.interrupted && 'interrupted mid-turn',
			session.waitingFor,
			describeActivity(session),
			session.background.length > 0 && `in the background: ${backgroundWords(session)}`,
			session.failure,
			describeCompactions(session),
			session.status !== 'ended' && isNearCompaction(session.context) && 'nearly full',
		];
		return [
			prefix + address(session.machine, session.name),
			session.id,
			wantOrStatusWord(session),
			contextUse(session),
			age(session.changedAt, Date.now()),
			notes.filter(Boolean).join('; '),
		];
	});
	return table(rows, listing.all.length > 0 ? 'No session fits.' : 'No sessions yet. Start one with `forkline new`.');
}

/** Mermaid reads `#code;` as a character, which keeps a name from being read as syntax or HTML. */
const escapeLabel = (text: string) =>
	text.replace(/[^\p{L}\p{M}\p{N} _.-]/gu, character => `#${character.codePointAt(0)};`);

const mermaidId = (id: string) => id.replace(/\W/g, '_');
const box = (id: string, label: string) => `  ${mermaidId(id)}["${label}"]`;
const arrow = (from: string, via: string, to: string) => `  ${mermaidId(from)} -->|${via}| ${mermaidId(to)}`;

function mermaidNode({id, parent, session, masked, sentTo, cameFrom}: ReturnType<typeof treeNodes>[number]): string[] {
	const {machine, name, source, lastKnownAt} = session;
	const status = statusWord(session) + (lastKnownAt ? `, ${describeAge(lastKnownAt)}` : '');
	const lines = [box(id, masked ? 'hidden' : `${escapeLabel(address(machine, name))}: ${status}`)];
	if (parent && cameFrom) lines.push(box(parent, escapeLabel(cameFrom)));
	if (parent && source) lines.push(arrow(parent, source.via, id));
	for (const edge of sentTo) {
		const receiver = `${edge.machine}:${edge.session ?? ''}`;
		lines.push(box(receiver, escapeLabel(nameReceiver(edge))), arrow(id, 'handoff', receiver));
	}
	return lines;
}

export const mermaidLines = (listings: readonly ProjectListing[]) => [
	'flowchart TD',
	...listings.flatMap(treeNodes).flatMap(mermaidNode),
];
