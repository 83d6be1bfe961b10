import {digest} from '../../git/snapshot.js';
import {withoutColours} from '../../text/printable.js';
import {findClaims} from '../parse/claims.js';
import {parseOutline} from '../parse/outline.js';
import type {Redactor} from '../secrets/redact.js';
import type {Check, Sidecar} from '../sidecar.js';
import {type Evidence, limitOutput, runAsEvidence} from './evidence.js';
import type {Facts} from './facts.js';
import {annotate} from './markup.js';
import {assessCheck} from './recheck.js';
import {outcomeWords} from './spelling.js';
import {type Backing, verifyClaim} from './verify.js';

/** `given` is the evidence that does not come from the transcript. */
type Context = {facts: Facts; given: Evidence[]; redactor: Redactor};

/** A check as the sidecar stores it, and the content of its evidence file. */
type StoredCheck = {check: Check; output: string};

function findLatestEvidence(command: string, {facts, given}: Context): Evidence | undefined {
	const candidates = given.filter(evidence => evidence.command === command);
	const run = facts.conversation.commands.get(command);
	if (run) candidates.push(runAsEvidence(run));
	return candidates.sort((one, other) => one.at - other.at).at(-1);
}

async function makeCheck({evidence, output}: Backing, {facts, redactor}: Context): Promise<StoredCheck> {
	const content = limitOutput(await redactor.clean(withoutColours(output)));
	const {head, recheck} = await assessCheck(evidence, facts);
	const check: Check = {
		command: await redactor.clean(evidence.command),
		at: new Date(evidence.at).toISOString(),
		outcome: evidence.outcome === 'passed' ? 'passed' : 'failed',
		exitCode: evidence.exitCode ?? null,
		head,
		evidence: `evidence/${digest(content)}.txt`,
		recheck: recheck && (await redactor.clean(recheck)),
	};
	return {check, output: content};
}

function describeCheck(check: Check): string {
	const toTheSecond = `${check.at.slice(0, 19)}Z`;
	const recheck = check.recheck ? `; recheck: ${check.recheck}` : '';
	return `${outcomeWords(check)} at ${toTheSecond}, output in ${check.evidence}${recheck}`;
}

async function redactDowngrades(downgrades: Sidecar['downgraded'], redactor: Redactor) {
	const reasons = await redactor.cleanAll(downgrades.map(({reason}) => reason));
	const claims = await redactor.cleanAll(downgrades.map(({claim}) => claim));
	return claims.map((claim, index) => ({claim, reason: reasons[index] ?? ''}));
}

/** Holds each Verified claim against the evidence, and writes the result beside it. */
export async function weighClaims(text: string, context: Context) {
	const lines = text.split('\n');
	const checksByCommand = new Map<string, StoredCheck>();
	const downgrades: Sidecar['downgraded'] = [];
	const verified = findClaims(parseOutline(text)).filter(({label}) => label === 'Verified');
	for (const claim of verified) {
		const {reason, backing = []} = verifyClaim(claim, command => findLatestEvidence(command, context));
		if (reason) {
			annotate(lines, claim, `downgraded, since ${reason}`, true);
			downgrades.push({claim: claim.text, reason});
			continue;
		}
		const remarks: string[] = [];
		for (const run of backing) {
			const stored = checksByCommand.get(run.evidence.command) ?? (await makeCheck(run, context));
			checksByCommand.set(run.evidence.command, stored);
			remarks.push(describeCheck(stored.check));
		}
		annotate(lines, claim, remarks.join('; '), false);
	}
	const stored = [...checksByCommand.values()];
	return {
		text: lines.join('\n'),
		checks: stored.map(({check}) => check),
		outputs: new Map(stored.map(({check, output}) => [check.evidence, output])),
		downgraded: await redactDowngrades(downgrades, context.redactor),
	};
}
