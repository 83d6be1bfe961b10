// secretlint, which knows secrets by their shape.
import {lintSource} from '@secretlint/core';
import {rules} from '@secretlint/secretlint-rule-preset-recommend';
import type {Secret} from './places.js';

// A comment in the text must not be able to turn the scanner off, and credentials in URLs have a finer rule here.
// The rule for GCP reads only key files, by their names.
const unusedRules = /filter-comments|basicauth|database-connection-string|gcp/;

/** A rule finds nothing in a text that lacks its sign, and most texts lack them all. A rule with no sign always runs. */
const signs: Record<string, RegExp> = {
	aws: /(?:SECRET|[Ss]ecret)_?(?:ACCESS|[Aa]ccess)/,
	slack: /xox[a-z]-|xapp-|hooks\.slack\.com/i,
	npm: /npm_/,
	openai: /T3BlbkFJ/,
	anthropic: /sk-ant-/,
	linear: /lin_api_/,
	privatekey: /PRIVATE KEY/,
	sendgrid: /SG\./,
	shopify: /shp(?:pa|ca|at|ss)_/,
	github: /gh[pousr]_|github_pat_/,
	'1password': /ops_ey/,
};

const scannerRules = rules
	.filter(rule => !unusedRules.test(rule.meta.id))
	.map(rule => ({id: rule.meta.id, rule, sign: signs[rule.meta.id.replace('@secretlint/secretlint-rule-', '')]}));

type Rules = typeof scannerRules;

const chooseRules = (text: string, among: Rules) => among.filter(({sign}) => !sign || sign.test(text));

async function scan(content: string, chosen: Rules): Promise<Secret[]> {
	if (chosen.length === 0) return [];
	const {messages} = await lintSource({
		source: {content, filePath: 'text.txt', ext: '.txt', contentType: 'text'},
		options: {config: {rules: chosen}, noPhysicFilePath: true},
	});
	return messages.flatMap(({range: [start, end], data, ruleId}): Secret[] => {
		// Some rules give the place of the whole match with the length of the secret alone.
		const value = Object.values(data ?? {}).find(each => typeof each === 'string' && each.length === end - start);
		const at = typeof value === 'string' ? content.indexOf(value, start) : -1;
		const shift = at < 0 ? 0 : at - start;
		return [{kind: ruleId.includes('privatekey') ? 'key' : 'token', start: start + shift, end: end + shift}];
	});
}

/** secretlint compares each finding with every other, so a text is scanned in parts, each with what surrounds it. */
const part = {length: 24_000, before: 200, after: 11_000};

export async function findByScanner(text: string): Promise<Secret[]> {
	const possible = chooseRules(text, scannerRules);
	const found: Secret[] = [];
	for (let own = 0; own < text.length && possible.length > 0; own += part.length) {
		const from = Math.max(0, own - part.before);
		const content = text.slice(from, own + part.length + part.after);
		for (const secret of await scan(content, chooseRules(content, possible))) {
			const start = from + secret.start;
			if (start >= own && start < own + part.length) found.push({...secret, start, end: from + secret.end});
		}
	}
	return found;
}
