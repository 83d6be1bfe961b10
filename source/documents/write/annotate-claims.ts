import {printable} from '../../text/printable.js';
import {byTime, type Evidence} from '../checks/evidence.js';
import type {KnownRuns} from '../checks/known-runs.js';
import {covers} from '../checks/run.js';
import {type CheckStore, describeStoredCheck, isOutdated, type StoredCheck} from '../checks/stored-check.js';
import {type Ruling, verifyClaim} from '../checks/verify-claim.js';
import type {TranscriptSummary} from '../conversation/transcript-summary.js';
import {clip, collapseSpaces, outcomeWords} from '../format.js';
import {type Claim, findClaims} from '../parse/claims.js';
import {parseOutline} from '../parse/outline.js';
import {findFileReferences} from '../parse/references.js';
import type {Redactor} from '../secrets/redact.js';
import type {Sidecar} from '../sidecar.js';
import {annotate, code} from './markup.js';

/** `transcript` is the path of the writer's own. */
type Context = {
	runs: KnownRuns;
	open: Evidence[];
	store: CheckStore;
	redactor: Redactor;
	conversation: TranscriptSummary;
	transcript?: string;
};

const longestEnding = 120;

/** Past this many, a claim that falls has only the reason beside it, to keep the document small. */
const mostQuotes = 40;

/** A remark ends at the first square bracket. */
const asCode = (text: string) => code(printable(text.replace(/\[(redacted[^\]]*)\]/g, '<$1>').replaceAll('[', '(')));

/** A run's command and the end of its output, for one line. */
async function quoteRun(run: Evidence, {store, redactor}: Context): Promise<string> {
	const command = asCode(clip(await redactor.clean(run.command), 200));
	const lines = (await store.readEnd(run, longestEnding)).split(/[\r\n]+/).map(collapseSpaces);
	const ending = lines.filter(Boolean).join(' ↵ ');
	return ending === '' ? `${command} printed nothing` : `${command} printed ${asCode(ending)}`;
}

/** Why a run that agrees with a claim no longer speaks for the code, if it does not. */
async function findLaterObjection(run: Evidence, {open, store, transcript}: Context): Promise<Ruling | undefined> {
	const isSameCheck = ({shape}: Evidence) =>
		shape.targets.every(failed => run.shape.targets.some(target => covers(target, failed)));
	const against = run.outcome === 'passed' && open.find(failure => byTime(failure, run) > 0 && isSameCheck(failure));
	if (against) return {reason: 'the same check failed later', against};

	const isInherited =
		run.recorded && transcript !== undefined && run.recorded.sidecar.source?.transcript !== transcript;
	if (!isInherited) return undefined;
	const {check} = await store.keep(run);
	return isOutdated(check)
		? {reason: `its run is from an earlier session, and ${check.recheck}`, against: run}
		: undefined;
}

/** The file that a claim points to, if the conversation opened it. */
function findOpenedFile({text}: Claim, {opened, commands}: TranscriptSummary): string | undefined {
	const reads = [...commands.values()].filter(({shape, outcome}) => shape.kind === 'read' && outcome === 'passed');
	const paths = [...opened.keys(), ...reads.flatMap(({command}) => command.split(/[\s'"]+/))];
	const isOpened = (path: string) => paths.some(each => `/${each}`.endsWith(`/${path}`));
	return findFileReferences(text).find(({path}) => isOpened(path))?.path;
}

async function ruleOn(claim: Claim, context: Context): Promise<Ruling> {
	const ruling = verifyClaim(claim, context.runs.find);
	for (const {evidence} of ruling.backing ?? []) {
		const objection = await findLaterObjection(evidence, context);
		if (objection) return objection;
	}
	return ruling;
}

async function redactDowngrades(downgrades: Sidecar['downgraded'], redactor: Redactor) {
	const reasons = await redactor.cleanAll(downgrades.map(({reason}) => reason));
	const claims = await redactor.cleanAll(downgrades.map(({claim}) => claim));
	return claims.map((claim, index) => ({claim, reason: reasons[index] ?? ''}));
}

async function storeWithNames(backing: Map<Evidence, Set<string>>, {store, redactor}: Context): Promise<StoredCheck[]> {
	const stored: StoredCheck[] = [];
	for (const [run, spellings] of backing) {
		const {check, output} = await store.keep(run);
		const others = [...spellings].filter(name => name !== run.command);
		stored.push({check: {...check, names: others.length > 0 ? await redactor.cleanAll(others) : undefined}, output});
	}
	return stored;
}

/** Holds each Verified claim against the evidence, and writes the result beside it. */
export async function annotateClaims(text: string, context: Context) {
	const lines = text.split('\n');
	const namesOfRun = new Map<Evidence, Set<string>>();
	const downgrades: Sidecar['downgraded'] = [];
	const verified = findClaims(parseOutline(text)).filter(({label}) => label === 'Verified');
	for (const [index, claim] of verified.entries()) {
		const isQuoted = index < mostQuotes;
		const {reason, against, needsNoRun, backing = []} = await ruleOn(claim, context);
		const file = needsNoRun && findOpenedFile(claim, context.conversation);
		if (file) {
			annotate(lines, claim, `no run; the conversation opened ${asCode(file)}`, false);
			continue;
		}
		if (reason) {
			annotate(lines, claim, `downgraded, since ${reason}`, true);
			if (isQuoted && against?.output() !== undefined)
				annotate(lines, claim, `${await quoteRun(against, context)}: ${outcomeWords(against)}`, false);
			downgrades.push({claim: claim.text, reason});
			continue;
		}
		for (const {evidence, name} of backing) {
			const names = namesOfRun.get(evidence) ?? new Set();
			namesOfRun.set(evidence, name ? names.add(name) : names);
		}
		const remarks: string[] = [];
		for (const run of new Set(backing.map(({evidence}) => evidence))) {
			const {check} = await context.store.keep(run);
			// A claim that cites a run by its number does not say what was run.
			const isNamed = backing.some(({evidence, name}) => evidence === run && name);
			remarks.push(`${isNamed ? '' : `${asCode(clip(check.command, 60))} `}${describeStoredCheck(check)}`);
		}
		annotate(lines, claim, remarks.join('; '), false);
	}
	return {
		text: lines.join('\n'),
		backing: new Set(namesOfRun.keys()),
		stored: await storeWithNames(namesOfRun, context),
		downgraded: await redactDowngrades(downgrades, context.redactor),
	};
}
