// Finds secrets with secretlint and with Forkline's own rules, and redacts or refuses them.
import {lintSource} from '@secretlint/core';
import {rules} from '@secretlint/secretlint-rule-preset-recommend';
import {ForklineError} from '../../errors.js';
import {findEnvValues} from './env-values.js';
import type {Secret} from './named-values.js';
import {findByPattern} from './patterns.js';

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

async function findByScanner(text: string): Promise<Secret[]> {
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

/** Secrets and personal e-mail addresses, in order, with those that overlap made one. */
export async function findSecrets(text: string): Promise<Secret[]> {
	const all = [...findByPattern(text), ...findEnvValues(text), ...(await findByScanner(text))];
	all.sort((one, other) => one.start - other.start || other.end - one.end);
	const merged: Secret[] = [];
	for (const secret of all) {
		const last = merged.at(-1);
		if (!last || secret.start >= last.end) merged.push({...secret});
		// `user:password@host` also reads as an address, and the host is to stay.
		else if (secret.kind !== 'e-mail address') last.end = Math.max(last.end, secret.end);
	}
	return merged;
}

const separator = '\n\0\n';

/** Redacts texts, and counts the different secrets that it has seen in all of them. */
export class Redactor {
	private readonly seen = new Set<string>();

	get count(): number {
		return this.seen.size;
	}

	async clean(text: string): Promise<string> {
		return this.replace(text, await findSecrets(text));
	}

	/** Many short texts in one scan, since each scan has a cost of its own. */
	async cleanAll(texts: readonly string[]): Promise<string[]> {
		const joined = texts.join(separator);
		const secrets = await findSecrets(joined);
		if (secrets.length === 0) return [...texts];
		const pieces = this.replace(joined, secrets).split(separator);
		// What passed for one secret may have reached from one text into the next.
		return pieces.length === texts.length ? pieces : Promise.all(texts.map(text => this.clean(text)));
	}

	private replace(text: string, secrets: readonly Secret[]): string {
		let result = '';
		let position = 0;
		for (const {start, end, kind, replacement} of secrets) {
			// A slice would keep the whole text in memory, and a copy does not.
			this.seen.add(Buffer.from(text.slice(start, end)).toString());
			result += text.slice(position, start) + (replacement ?? `[redacted ${kind}]`);
			position = end;
		}
		return result + text.slice(position);
	}
}

export const redact = (text: string) => new Redactor().clean(text);

const lineAt = (text: string, offset: number) => text.slice(0, offset).split('\n').length;

/** The refusal names the kind and the place, and never repeats the secret. */
export async function refuseSecrets(text: string, what: string): Promise<void> {
	const found = (await findSecrets(text)).find(({kind}) => kind !== 'e-mail address');
	if (!found) return;
	const place = text.includes('\n') ? `on line ${lineAt(text, found.start)}` : `at character ${found.start + 1}`;
	throw new ForklineError(
		'secret',
		`${what} holds a secret (${found.kind}) ${place}`,
		'take it out or say where it is kept, then try again',
	);
}
