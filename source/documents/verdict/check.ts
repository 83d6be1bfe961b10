import {dirname} from 'node:path';
import {findCheckout} from '../../git/checkout.js';
import {findClaims} from '../parse/claims.js';
import {type Block, listSections, parseOutline} from '../parse/outline.js';
import {readDocument} from '../parse/read.js';
import {findRisks} from '../parse/risks.js';
import {type Section, sectionNames, sections} from '../parse/sections.js';
import {findSecrets, redact} from '../secrets/redact.js';
import {readRecordedEvidence} from '../write/evidence.js';
import {withoutRemarks} from '../write/markup.js';
import {verifyClaim} from '../write/verify.js';
import {checkCommitReferences, checkFileReferences} from './check-references.js';
import type {Finding} from './finding.js';

function checkSections(present: readonly Section[]): Finding[] {
	const missing = sectionNames.filter(name => !present.includes(name));
	return missing.map(name => ({
		rule: 'missing-section',
		line: 1,
		message: `it has no ${sections[name].heading} section`,
	}));
}

function checkClaims(outline: Block[], document: string): Finding[] {
	const recorded = readRecordedEvidence(document);
	const asWritten = outline.map(block => ({...block, text: withoutRemarks(block.text)}));
	const verified = findClaims(asWritten).filter(({label}) => label === 'Verified');
	return verified.flatMap(claim => {
		const {reason} = verifyClaim(claim, command => recorded.find(evidence => evidence.command === command));
		if (!reason) return [];
		return {rule: 'unsupported-verified', line: claim.start + 1, message: `it says Verified, but ${reason}`};
	});
}

async function checkSecrets(text: string): Promise<Finding[]> {
	const findings: Finding[] = [];
	let line = 1;
	let countedUpTo = 0;
	for (const {start, kind} of await findSecrets(text)) {
		line += text.slice(countedUpTo, start).split('\n').length - 1;
		countedUpTo = start;
		findings.push({rule: 'secret', line, message: `it holds a secret (${kind})`});
	}
	return findings;
}

function checkSteps(text: string, outline: Block[]): Finding[] {
	return findRisks(text, outline).map(({line, kind}) => ({
		rule: 'risky-step',
		line,
		message: `a step ${kind}, and needs the user's yes`,
	}));
}

/** Advice on any Markdown handoff. */
export async function checkDocument(path: string, cwd: string) {
	const text = readDocument(path);
	const outline = parseOutline(text);
	const present = listSections(outline);
	const top = findCheckout(cwd)?.top;
	const findings = [
		...checkSections(present),
		...checkFileReferences(outline, [cwd, top ?? cwd, dirname(path)]),
		...(top ? await checkCommitReferences(outline, top) : []),
		...checkClaims(outline, path),
		...(await checkSecrets(text)),
		...checkSteps(text, outline),
	];
	// A finding may quote a command, and the command may hold a secret.
	for (const finding of findings) if (finding.message.includes('`')) finding.message = await redact(finding.message);
	return {
		sections: sectionNames.filter(name => present.includes(name)),
		findings: findings.sort((one, other) => one.line - other.line),
	};
}
