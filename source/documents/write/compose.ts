import {getAgent, storedName} from '../../agents/registry.js';
import type {Transcript} from '../../agents/transcript.js';
import {tryStat} from '../../system/files.js';
import type {Evidence} from '../checks/evidence.js';
import {gatherRuns, type NumberedRun, readInheritance} from '../checks/known-runs.js';
import {listEdits, Standings} from '../checks/standing.js';
import {
	CheckStore,
	carryEarlierChecks,
	type StoredCheck,
	storeGreenRuns,
	storeOpenChecks,
} from '../checks/stored-check.js';
import type {TranscriptSummary} from '../conversation/transcript-summary.js';
import {collapseSpaces} from '../format.js';
import {findClaims} from '../parse/claims.js';
import {parseOutline} from '../parse/outline.js';
import {largestDocument, tooLarge} from '../parse/read.js';
import type {Redactor} from '../secrets/redact.js';
import type {Sidecar} from '../sidecar.js';
import {annotateClaims} from './annotate-claims.js';
import {listChangedFiles, storeFiles} from './changed-files.js';
import {draftState, draftText} from './draft.js';
import {addToSection, dropEmptyParts, marked, quote, withoutRecord} from './markup.js';
import {type Facts, listRecentNames, type RecordedSources, stateRecord, threadsRecord} from './record.js';
import {describeRepository, examineWorkFolder, type WorkFolder} from './work-folder.js';

/** What was read of the line of work that a document is written from. */
export type Sources = RecordedSources & {
	/** The writer's own transcript, with the time and its size when it was read. */
	transcript?: Transcript;
	seen?: {at: number; bytes: number};
	conversation: TranscriptSummary;
	/** The part that holds the user's words, redacted. */
	words?: string;
	/** The paragraphs of that part for another room, in bytes. No one text takes more than `longest`. */
	fitWords: (room: number, longest: number) => string[];
	/** The same for what agents gave in the user's place. */
	agentWords?: string;
	/** The store's copies of the line's earlier documents, oldest first. */
	earlierDocuments: string[];
	/** It has counted the secrets in the words. */
	redactor: Redactor;
};

export type Material = Pick<Sidecar, 'work' | 'forge'> & {
	root: string;
	place: WorkFolder;
	sources: Sources;
	author: Sidecar['author'];
	/** With none, a draft is made. */
	text?: string;
	/** The project's own template, which the writer may have followed. */
	template?: string;
	/** The runs that the writer was given by number. */
	runs?: readonly NumberedRun[];
	evidence?: Evidence[];
};

/** A document with its sidecar and evidence, all redacted, and not yet on any disk. */
export type Composition = {text: string; sidecar: Omit<Sidecar, 'task' | 'generation'>; outputs: Map<string, string>};

function describeSource({transcript, seen}: Sources): Sidecar['source'] {
	if (!transcript) return null;
	return {
		transcript: transcript.path,
		agent: storedName(getAgent(transcript.agent)),
		bytes: seen?.bytes ?? tryStat(transcript.path)?.size ?? 0,
		asOf: new Date(seen?.at ?? Date.now()).toISOString(),
	};
}

export function listClaimedCommands(text = ''): Set<string> {
	const spans = findClaims(parseOutline(text)).flatMap(claim => claim.spans);
	return new Set(spans.map(collapseSpaces));
}

async function addRecord(text: string, material: Material, facts: Facts, earlierChecks: StoredCheck[]) {
	const lastReply = facts.conversation.exchanges.findLast(({reply}) => reply)?.reply;
	const lacksReply = material.sources.keptText && lastReply && !text.includes(quote(lastReply));
	const withReply = lacksReply ? addToSection(text, 'current-state', draftState(facts)) : text;
	const withState = addToSection(withReply, 'current-state', stateRecord(material, facts, earlierChecks));
	const threads = threadsRecord(facts);
	const withThreads = threads ? addToSection(withState, 'open-threads', threads) : withState;
	// A writer who had the conversation has chosen the names that matter.
	const names = material.text === undefined && (await listRecentNames(facts));
	return names ? `${withThreads.trimEnd()}\n\n${marked('record', names)}\n` : withThreads;
}

type Survey = Pick<Material, 'place' | 'sources' | 'runs' | 'evidence'>;

/** What Forkline sees for itself, in git and in the conversation. */
export async function gatherFacts({place: folder, sources, runs: numbered, evidence: given}: Survey) {
	const {redactor, conversation, transcript} = sources;
	const place = await examineWorkFolder(folder);
	const inheritance = readInheritance(sources.earlierDocuments, conversation.takenBack);
	const runs = gatherRuns({conversation, inheritance, given, numbered, top: place.top});
	const files = await listChangedFiles(place, conversation, inheritance.files);
	const changed = [...files.own, ...files.others];
	const standings = new Standings(runs, listEdits({...place, conversation}, changed));
	const store = new CheckStore({...place, conversation, changed}, redactor);
	const openChecks = await storeOpenChecks(standings.open, inheritance.openChecksLeftOut, store);
	const speaker = transcript?.speaker ?? 'The agent';
	const facts: Facts = {...place, conversation, speaker, files, runs, standings, openChecks};
	return {facts, store, lastRun: inheritance.lastRun};
}

async function redactForge(forge: Sidecar['forge'], redactor: Redactor): Promise<Sidecar['forge']> {
	if (!forge) return undefined;
	const pr = forge.pr && {...forge.pr, failing: await redactor.cleanAll(forge.pr.failing)};
	const unavailable = forge.unavailable && (await redactor.clean(forge.unavailable));
	return {...forge, pr, unavailable};
}

/** Makes a document from a writer's text, or from none, and adds what Forkline saw for itself. */
export async function compose(material: Material): Promise<Composition> {
	// A writer's new text takes the place of one that was kept.
	const sources = material.text === undefined ? material.sources : {...material.sources, keptText: undefined};
	const {redactor, conversation, transcript} = sources;
	const source = describeSource(sources);
	const given = material.text && dropEmptyParts(withoutRecord(material.text), material.template);
	const {facts, store, lastRun} = await gatherFacts({...material, sources});
	const {
		runs,
		standings: {open},
	} = facts;

	const body = given ?? withoutRecord(sources.keptText?.text ?? draftText(facts, sources.words));
	const annotated = await annotateClaims(body, {
		runs,
		open,
		store,
		redactor,
		conversation,
		transcript: transcript?.path,
	});
	const earlierChecks = await carryEarlierChecks(runs, annotated.backing, store);
	const redacted = await redactor.clean(await addRecord(annotated.text, {...material, sources}, facts, earlierChecks));
	const words = [sources.words, sources.agentWords].filter(Boolean).join('\n\n');
	const text = words ? addToSection(redacted, 'objective', marked('words', words)) : redacted;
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
		checks: annotated.stored.map(({check}) => check),
		earlierChecks: earlierChecks.map(({check}) => check),
		openChecks: facts.openChecks.stored.map(({check}) => check),
		openChecksLeftOut: facts.openChecks.leftOut,
		greenRuns: await storeGreenRuns(runs, redactor),
		lastRun: Math.max(lastRun, ...(material.runs ?? []).map(({number}) => number)),
		files: await storeFiles(facts.files, redactor),
		downgraded: annotated.downgraded,
		// This is counted after all that is redacted above.
		redactions: redactor.count,
		damagedLines: facts.conversation.damagedLines,
	};
	const stored = [...annotated.stored, ...earlierChecks, ...facts.openChecks.stored];
	return {text, sidecar, outputs: new Map(stored.map(({check, output}) => [check.evidence, output]))};
}
