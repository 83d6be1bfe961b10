import type {Redactor} from '../secrets/redact.js';
import type {Entry} from './entries.js';

/** Each scan has a cost of its own, so entries are redacted in batches of about this many characters. */
const batchSize = 128 * 1024;

export function* inBatches<Item extends Entry>(entries: Iterable<Item>): Generator<Item[]> {
	let batch: Item[] = [];
	let size = 0;
	for (const entry of entries) {
		batch.push(entry);
		size += entry.text.length;
		if (size < batchSize) continue;
		yield batch;
		batch = [];
		size = 0;
	}
	if (batch.length > 0) yield batch;
}

export async function redactEntries<Item extends Entry>(entries: Item[], redactor: Redactor): Promise<Item[]> {
	if (entries.length === 0) return entries;
	const clean = await redactor.cleanAll(entries.flatMap(({text, about = ''}) => [text, about]));
	return entries.map((entry, index) => {
		const [text = '', about] = clean.slice(2 * index, 2 * index + 2);
		const isUnchanged = text === entry.text && about === (entry.about ?? '');
		return isUnchanged ? entry : {...entry, text, about: about || undefined};
	});
}
