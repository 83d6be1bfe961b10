import {dirname} from 'node:path';
import {findCheckout} from '../../git/checkout.js';
import {findClaims} from '../parse/claims.js';
import {type Block, listSections, parseOutline} from '../parse/outline.js';
import {readDocument} from '../parse/read.js';
import {deadReferences} from '../parse/references.js';
import {findRisks} from '../parse/risks.js';
import {sectionNames, sections} from '../parse/sections.js';
import {findSecrets, redact} from '../secrets/redact.js';
import {recordedEvidence} from '../write/evidence.js';
import {withoutRemarks} from '../write/markup.js';
import {verifyClaim} from '../write/verify.js';

export type Finding = {rule: string; line: number; message: string};

function unsupportedClaims(outline: Block[], document: string): Finding[] {
	const evidence = recordedEvidence(document);
	return findClaims(outline.map(block => ({...block, text: withoutRemarks(block.text)})))
		.filter(({label}) => label === 'Verified')
		.flatMap(claim => {
			const {reason} = verifyClaim(claim, command => evidence.find(each => each.command === command));
			return reason
				? [{rule: 'unsupported-verified', line: claim.start + 1, message: `it says Verified, but ${reason}`}]
				: [];
		});
}

async function secretFindings(text: string): Promise<Finding[]> {
	let [line, position] = [1, 0];
	return (await findSecrets(text)).map(({start, kind}) => {
		line += text.slice(position, start).split('\n').length - 1;
		position = start;
		return {rule: 'secret', line, message: `it holds a secret (${kind})`};
	});
}

/** Advice on any Markdown handoff. */
export async function checkDocument(path: string, cwd: string) {
	const text = readDocument(path);
	const outline = parseOutline(text);
	const present = listSections(outline);
	const top = findCheckout(cwd)?.top;
	const dead = await deadReferences(outline, [cwd, top ?? cwd, dirname(path)], top);
	const findings: Finding[] = [
		...sectionNames
			.filter(name => !present.includes(name))
			.map(name => ({rule: 'missing-section', line: 1, message: `it has no ${sections[name].heading} section`})),
		...dead.map(each => ({rule: 'dead-reference', ...each})),
		...unsupportedClaims(outline, path),
		...(await secretFindings(text)),
		...findRisks(text, outline).map(({line, kind}) => ({
			rule: 'risky-step',
			line,
			message: `a step ${kind}, and needs the user's yes`,
		})),
	];
	// A finding may quote a command, and the command may hold a secret.
	for (const finding of findings.filter(({message}) => message.includes('`')))
		finding.message = await redact(finding.message);
	return {
		sections: sectionNames.filter(name => present.includes(name)),
		findings: findings.sort((one, other) => one.line - other.line),
	};
}
