import {defaultAgent} from '../../agents/registry.js';
import {layOut, withSources} from '../../model/sessions/tree.js';
import {wantsAscii} from '../../store/settings.js';
import {attempt} from '../../system/files.js';
import {toAscii} from '../../text/ascii.js';
import {age} from '../../text/time.js';
import {truncate} from '../../text/width.js';
import type {SessionView} from '../../tracker/views.js';
import {backgroundWords, contextUse, statusWord, wantOrStatusWord} from '../../wording/states.js';
import {table} from '../shared/table.js';

/** A project's sessions, and those of them that were asked for. */
export type ProjectListing = {root: string; all: SessionView[]; shown: SessionView[]};

function treeNodes({all, shown}: ProjectListing) {
	const ids = new Set(shown.map(({id}) => id));
	const nodes = all.map(session => ({
		...session,
		parent: session.source?.session,
		masked: session.hidden && !ids.has(session.id),
	}));
	return withSources(nodes, ({id}) => ids.has(id));
}

const widestActivity = 80;

/** An error is shown whole, and what a session waits for is not said twice. */
function describeActivity({error, activity, waitingFor}: SessionView): string | null {
	if (error) return error;
	return activity && activity !== waitingFor ? truncate(activity, widestActivity) : null;
}

export function treeLines(listing: ProjectListing): string[] {
	const ascii = attempt(wantsAscii);
	const rows = layOut(treeNodes(listing)).map(({node, prefix: lines}) => {
		const prefix = ascii ? toAscii(lines) : lines;
		if (node.masked) return [`${prefix}(hidden)`];
		const notes = [
			node.source && `via ${node.source.via}`,
			node.agent !== defaultAgent.name && node.agent,
			node.hidden && 'hidden',
			node.interrupted && 'interrupted mid-turn',
			node.waitingFor,
			describeActivity(node),
			node.background.length > 0 && `in the background: ${backgroundWords(node)}`,
			node.failure,
		];
		return [
			prefix + node.name,
			node.id,
			wantOrStatusWord(node),
			contextUse(node),
			age(node.changedAt, Date.now()),
			notes.filter(Boolean).join('; '),
		];
	});
	return table(rows, listing.all.length > 0 ? 'No session fits.' : 'No sessions yet. Start one with `forkline new`.');
}

/** Mermaid reads `#code;` as a character, which keeps a name from being read as syntax or HTML. */
const escapeLabel = (text: string) =>
	text.replace(/[^\p{L}\p{M}\p{N} _.-]/gu, character => `#${character.codePointAt(0)};`);

export function mermaidLines(listings: readonly ProjectListing[]): string[] {
	const lines = listings
		.flatMap(treeNodes)
		.flatMap(node => [
			`  ${node.id}["${node.masked ? 'hidden' : `${escapeLabel(node.name)}: ${statusWord(node)}`}"]`,
			...(node.source ? [`  ${node.source.session} -->|${node.source.via}| ${node.id}`] : []),
		]);
	return ['flowchart TD', ...lines];
}
