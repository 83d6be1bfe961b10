import {findTopFolder} from '../../git/checkout.js';
import {digest, type Snapshot, takeSnapshot} from '../../git/snapshot.js';
import {tryStat} from '../../system/files.js';
import {withoutColours} from '../../text/printable.js';
import {databaseTarget} from '../database.js';
import {findClaims} from '../parse/claims.js';
import {parseOutline} from '../parse/outline.js';
import {largestDocument, tooLarge} from '../parse/read.js';
import {Redactor} from '../secrets/redact.js';
import type {Check, Sidecar} from '../sidecar.js';
import {draftText} from './draft.js';
import {type Evidence, evidenceOfRun, withinLimit} from './evidence.js';
import {addToSection, annotate, dropEmptyParts, marked, quote, withoutRecord} from './markup.js';
import {assessCheck} from './recheck.js';
import {outcomeWords, stateRecord, todoRecord} from './record.js';
import {plainCommand, summarizeTranscript, type TranscriptSummary} from './transcript-summary.js';
import {type Backing, verifyClaim} from './verify.js';

export type Material = Pick<Sidecar, 'work' | 'forge'> & {
	root: string;
	cwd: string;
	author: Sidecar['author'];
	/** With none, a draft is made. */
	text?: string;
	/** The user's own words. */
	notes?: (string | undefined)[];
	transcript?: string;
	/** When the writer last saw the conversation, and the transcript's size then. */
	seen?: {at: number; bytes: number};
	evidence?: Evidence[];
};

/** A document with its sidecar and evidence, all redacted, and not yet on any disk. */
export type Composition = {text: string; sidecar: Omit<Sidecar, 'task' | 'generation'>; outputs: Map<string, string>};

type Context = {ledger: TranscriptSummary; snapshot?: Snapshot; redactor: Redactor; given: Evidence[]};

async function checkOf(
	{evidence, output}: Backing,
	{snapshot, ledger, redactor}: Context,
	outputs: Map<string, string>,
): Promise<Check> {
	const content = withinLimit(await redactor.clean(withoutColours(output)));
	const path = `evidence/${digest(content)}.txt`;
	outputs.set(path, content);
	const {head, recheck} = await assessCheck(evidence, snapshot, ledger);
	return {
		command: await redactor.clean(evidence.command),
		at: new Date(evidence.at).toISOString(),
		outcome: evidence.outcome === 'passed' ? 'passed' : 'failed',
		exitCode: evidence.exitCode ?? null,
		head,
		evidence: path,
		recheck: recheck && (await redactor.clean(recheck)),
	};
}

const remarkOn = ({at, outcome, exitCode, evidence, recheck}: Check) =>
	`${outcomeWords({outcome, exitCode: exitCode ?? undefined})} at ${at.slice(0, 19)}Z, output in ${evidence}${recheck ? `; recheck: ${recheck}` : ''}`;

/** Holds each Verified claim against the evidence, and writes the result beside it. */
async function weighClaims(text: string, context: Context) {
	const lines = text.split('\n');
	const checks = new Map<string, Check>();
	const outputs = new Map<string, string>();
	const doubted: Sidecar['downgraded'] = [];
	const evidenceFor = (command: string) => {
		const run = context.ledger.commands.get(command);
		const all = [...context.given.filter(each => each.command === command), ...(run ? [evidenceOfRun(run)] : [])];
		return all.sort((one, other) => one.at - other.at).at(-1);
	};
	for (const claim of findClaims(parseOutline(text)).filter(({label}) => label === 'Verified')) {
		const {reason, backing = []} = verifyClaim(claim, evidenceFor);
		for (const each of backing) {
			if (!checks.has(each.evidence.command)) checks.set(each.evidence.command, await checkOf(each, context, outputs));
		}
		const remarks = backing.flatMap(({evidence}) => checks.get(evidence.command) ?? []).map(remarkOn);
		annotate(lines, claim, reason ? `downgraded, since ${reason}` : remarks.join('; '), reason !== undefined);
		if (reason) doubted.push({claim: claim.text, reason});
	}
	const reasons = await context.redactor.cleanAll(doubted.map(({reason}) => reason));
	const claims = await context.redactor.cleanAll(doubted.map(({claim}) => claim));
	const downgraded = claims.map((claim, index) => ({claim, reason: reasons[index] ?? ''}));
	return {text: lines.join('\n'), checks: [...checks.values()], outputs, downgraded};
}

async function repositoryOf(root: string, {snapshot, redactor}: Context): Promise<Sidecar['repository']> {
	if (!snapshot) return null;
	const paths = await redactor.cleanAll(snapshot.dirty.map(({path}) => path));
	const dirty = snapshot.dirty.map((file, index) => ({...file, path: paths[index] ?? ''}));
	return {root, ...snapshot, dirty, recentCommits: await redactor.cleanAll(snapshot.recentCommits)};
}

export async function compose(material: Material): Promise<Composition> {
	const {root, cwd, transcript, author, work} = material;
	const seen = material.seen ?? {at: Date.now(), bytes: tryStat(transcript ?? '')?.size ?? 0};
	const top = findTopFolder(cwd);
	const given = material.text && dropEmptyParts(withoutRecord(material.text));
	const claimed = findClaims(parseOutline(given ?? '')).flatMap(({spans}) => spans.map(plainCommand));
	const ledger = summarizeTranscript(transcript, new Set(claimed));
	const snapshot = await takeSnapshot(cwd);
	const database = databaseTarget(top);
	const context = {ledger, snapshot, redactor: new Redactor(), given: material.evidence ?? []};
	const {checks, outputs, downgraded, ...weighed} = await weighClaims(
		given ?? withoutRecord(draftText(ledger, snapshot, top)),
		context,
	);

	const notes = (material.notes ?? []).flatMap(note => (note?.trim() ? quote(note) : []));
	const todos = todoRecord(ledger);
	let text =
		notes.length > 0
			? addToSection(weighed.text, 'objective', marked('notes', ['### From the user', ...notes].join('\n\n')))
			: weighed.text;
	text = addToSection(
		text,
		'current-state',
		stateRecord({root, snapshot, database, ledger, work, forge: material.forge}),
	);
	text = await context.redactor.clean(todos ? addToSection(text, 'open-threads', todos) : text);
	if (Buffer.byteLength(text) > largestDocument) throw tooLarge("the document, with Forkline's record,");

	const repository = await repositoryOf(root, context);
	const pr = material.forge?.pr;
	const failing = await context.redactor.cleanAll(pr?.failing ?? []);
	const forge = pr ? {...material.forge, pr: {...pr, failing}} : material.forge;
	const source = transcript ? {transcript, bytes: seen.bytes, asOf: new Date(seen.at).toISOString()} : null;
	const totals = {redactions: context.redactor.count, damagedLines: ledger.damagedLines};
	return {
		text,
		outputs,
		sidecar: {
			v: 1,
			writtenAt: new Date().toISOString(),
			author,
			repository,
			database,
			source,
			work,
			forge,
			checks,
			downgraded,
			...totals,
		},
	};
}
