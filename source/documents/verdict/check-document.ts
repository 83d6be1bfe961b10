import {readRecordedEvidence} from '../checks/evidence.js';
import {verifyClaim} from '../checks/verify-claim.js';
import {findClaims} from '../parse/claims.js';
import {cutOut, findRemarksOnChecks} from '../parse/markers.js';
import {type Block, listSections, parseOutline} from '../parse/outline.js';
import {readDocument} from '../parse/read.js';
import {findRisks} from '../parse/risks.js';
import {type Section, sectionNames, sections} from '../parse/sections.js';
import {findSecrets} from '../secrets/redact.js';
import {byLine, type Finding, findWeakPoints, redactFindings} from './weak-points.js';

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
	const asWritten = outline.map(block => ({...block, text: cutOut(block.text, findRemarksOnChecks(block.text))}));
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

function checkSteps(text: string, outline: Block[], ownCopy?: string): Finding[] {
	return findRisks(text, outline, ownCopy).map(({line, kind}) => ({
		rule: 'risky-step',
		line,
		message: `a step ${kind}, and needs the user's yes`,
	}));
}

/** Advice on any Markdown handoff. `ownCopy` is the text that Forkline stored, if it wrote this one. */
export async function checkDocument(path: string, cwd: string, ownCopy?: string) {
	const text = readDocument(path);
	const outline = parseOutline(text);
	const present = listSections(outline);
	const weakPoints = await findWeakPoints(outline, path, cwd);
	const isSaidAlready = ({rule}: Finding) => rule === 'empty-verification' && !present.includes('verification');
	const findings = [
		...checkSections(present),
		...weakPoints.filter(finding => !isSaidAlready(finding)),
		...checkClaims(outline, path),
		...(await checkSecrets(text)),
		...checkSteps(text, outline, ownCopy),
	];
	return {
		sections: sectionNames.filter(name => present.includes(name)),
		findings: await redactFindings(findings.sort(byLine)),
	};
}
