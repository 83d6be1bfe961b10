import {ForklineError} from '../../errors.js';
import {findEnvValues} from './env-values.js';
import {findByPattern} from './patterns.js';
import type {Secret} from './places.js';
import {findByScanner} from './scanner.js';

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
