import {defaultAgent} from '../../agents/registry.js';
import {layOut} from '../../model/sessions/tree.js';
import {wantsAscii} from '../../store/settings.js';
import {attempt} from '../../system/files.js';
import {toAscii} from '../../text/ascii.js';
import {age} from '../../text/time.js';
import {truncate} from '../../text/width.js';
import type {SessionView} from '../../tracker/views.js';
import {backgroundWords, contextUse, statusWord, wantOrStatusWord} from '../../wording/states.js';
import {table} from '../shared/table.js';
import {address, type ProjectListing, type SentEdge, treeNodes} from './tree-nodes.js';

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
