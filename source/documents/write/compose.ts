import {getAgent, storedName} from '../../agents/registry.js';
import type {Transcript} from '../../agents/transcript.js';
import {tryStat} from '../../system/files.js';
import {findClaims} from '../parse/claims.js';
import {parseOutline} from '../parse/outline.js';
import {largestDocument, tooLarge} from '../parse/read.js';
import {Redactor} from '../secrets/redact.js';
import type {Sidecar} from '../sidecar.js';
import {draftText} from './draft.js';
import type {Evidence} from './evidence.js';
import {type Facts, gatherFacts} from './facts.js';
import {addToSection, dropEmptyParts, marked, quote, withoutRecord} from './markup.js';
import {stateRecord, todoRecord} from './record.js';
import {weighClaims} from './weigh-claims.js';
import {collapseSpaces} from './spelling.js';

export type Material = Pick<Sidecar, 'work' | 'forge'> & {
	root: string;
	cwd: string;
	author: Sidecar['author'];
	/** With none, a draft is made. */
	text?: string;
	/** The user's own words. */
	notes?: (string | undefined)[];
	transcript?: Transcript;
	/** When the writer last saw the conversation, and the transcript's size then. */
	seen?: {at: number; bytes: number};
	evidence?: Evidence[];
};

/** A document with its sidecar and evidence, all redacted, and not yet on any disk. */
export type Composition = {text: string; sidecar: Omit<Sidecar, 'task' | 'generation'>; outputs: Map<string, string>};

function describeSource({transcript, seen}: Material): Sidecar['source'] {
	if (!transcript) return null;
	return {
		transcript: transcript.path,
		agent: storedName(getAgent(transcript.agent)),
		bytes: seen?.bytes ?? tryStat(transcript.path)?.size ?? 0,
		asOf: new Date(seen?.at ?? Date.now()).toISOString(),
	};
}

function listClaimedCommands(text = ''): Set<string> {
	const spans = findClaims(parseOutline(text)).flatMap(claim => claim.spans);
	return new Set(spans.map(collapseSpaces));
}

function addUsersNotes(text: string, notes: Material['notes'] = []): string {
	const quoted = notes.flatMap(note => (note?.trim() ? quote(note) : []));
	if (quoted.length === 0) return text;
	return addToSection(text, 'objective', marked('notes', ['### From the user', ...quoted].join('\n\n')));
}

function addRecord(text: string, material: Material, facts: Facts): string {
	const withState = addToSection(text, 'current-state', stateRecord(material, facts));
	const todos = todoRecord(facts.conversation);
	return todos ? addToSection(withState, 'open-threads', todos) : withState;
}

async function describeRepository(root: string, {snapshot}: Facts, redactor: Redactor): Promise<Sidecar['repository']> {
	if (!snapshot) return null;
	const paths = await redactor.cleanAll(snapshot.dirty.map(({path}) => path));
	const dirty = snapshot.dirty.map((file, index) => ({...file, path: paths[index] ?? ''}));
	return {root, ...snapshot, dirty, recentCommits: await redactor.cleanAll(snapshot.recentCommits)};
}

async function redactForge(forge: Sidecar['forge'], redactor: Redactor): Promise<Sidecar['forge']> {
	if (!forge) return undefined;
	const pr = forge.pr && {...forge.pr, failing: await redactor.cleanAll(forge.pr.failing)};
	const unavailable = forge.unavailable && (await redactor.clean(forge.unavailable));
	return {...forge, pr, unavailable};
}

/** Makes a document from a writer's text, or from none, and adds what Forkline saw for itself. */
export async function compose(material: Material): Promise<Composition> {
	const source = describeSource(material);
	const given = material.text && dropEmptyParts(withoutRecord(material.text));
	const facts = await gatherFacts(material.cwd, material.transcript, listClaimedCommands(given));
	const redactor = new Redactor();

	const body = given ?? withoutRecord(draftText(facts));
	const weighed = await weighClaims(body, {facts, given: material.evidence ?? [], redactor});
	const withNotes = addUsersNotes(weighed.text, material.notes);
	const text = await redactor.clean(addRecord(withNotes, material, facts));
	if (Buffer.byteLength(text) > largestDocument) throw tooLarge("the document, with Forkline's record,");

	const sidecar: Composition['sidecar'] = {
		v: 1,
		writtenAt: new Date().toISOString(),
		author: material.author,
		repository: await describeRepository(material.root, facts, redactor),
		gitFailure: facts.gitFailure && (await redactor.clean(facts.gitFailure)),
		database: facts.database,
		source,
		work: material.work,
		forge: await redactForge(material.forge, redactor),
		checks: weighed.checks,
		downgraded: weighed.downgraded,
		// This is counted after all that is redacted above.
		redactions: redactor.count,
		damagedLines: facts.conversation.damagedLines,
	};
	return {text, sidecar, outputs: weighed.outputs};
}
