// The files, identifiers, hashes, branches and links that an agent last worked with. An agent goes on using these from
// memory, and a summary drops most of them.
import {clip} from '../format.js';
import {Redactor} from '../secrets/redact.js';

/** In characters: how much is kept of one text, and of the latest texts together. */
const kept = {each: 12_000, all: 240_000};

/** The latest texts of one kind, oldest first. */
class Recent {
	readonly texts: string[] = [];
	private size = 0;

	add(text: string): void {
		const start = text.length > kept.each ? clip(text, kept.each) : text;
		this.texts.push(start);
		this.size += start.length;
		while (this.size > kept.all) this.size -= this.texts.shift()?.length ?? 0;
	}
}

const link = /https?:\/\/[^\s"'`<>()[\]\\]{4,160}(?<![.,;:!?*])/;
const word = /[\p{L}\p{N}_@.~#/-]+/u;
const candidate = new RegExp(`${link.source}|${word.source}`, 'gu');

const fileName = /(?:^|\/)[^/]*[^/.]\.[a-z][a-z\d]{0,7}$/;
const sourceEnding =
	/\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kts?|swift|[ch]|[ch]pp|cc|cs|php|exs?|dart|lua|sh|sql|md|mdx|txt|jsonl?|ya?ml|toml|xml|html|s?css|vue|svelte|lock|proto|plist|gradle|tf|csv|ini|conf|log|png|svg)$/;
const identifier = /^_*[A-Za-z](?=\w*(?:[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z\d]_[A-Za-z\d]))\w{3,63}$/;
const hash = /^(?=[a-f]*\d)(?=\d*[a-f])(?:[\da-f]{7,12}|[\da-f]{40})$/;
const dashedName = /^@?[a-z][a-z\d]*(?:[-/][a-z\d][\w.]*)+$/i;
const issueNumber = /^#\d{1,6}$/;

/** A key that no rule knows looks like this, and a name does not. */
const looksRandom = (name: string) => name.length >= 16 && (name.match(/[A-Za-z]\d|\d[A-Za-z]/g)?.length ?? 0) > 3;

/** A path, a link or a branch stands whole. Of `cart.totalCents`, only the identifier does. */
function splitNames(found: string, isSaid: boolean): string[] {
	if (found.includes('://')) return isSaid ? [found] : [];
	const text = found.replace(/^[-.]+(?![/\w])|^-+|[-./]+$/g, '').replace(/^[.ab]\//, '');
	if (text.length > 160) return [];
	if (hash.test(text) || issueNumber.test(text)) return [text];
	if (sourceEnding.test(text) ? /\w\.\w+$/.test(text) : text.includes('/') && fileName.test(text)) return [text];
	if (isSaid && dashedName.test(text) && text.split(/[-/]/).length > 2) return [text];
	return text.split(/[^\w]+/).filter(part => identifier.test(part) && !looksRandom(part));
}

/** Newest first. A name that comes up again and again counts as newer than one that was only passed. */
function rankNames(texts: readonly string[], isSaid: boolean, folder: string | undefined): string[] {
	const scores = new Map<string, number>();
	for (const [age, text] of texts.toReversed().entries()) {
		const local = folder ? text.replaceAll(`${folder}/`, '') : text;
		const found = new Set(local.replace(/\[redacted [^\]]*\]/g, ' ').match(candidate));
		const names = new Set([...found].flatMap(each => splitNames(each, isSaid)));
		const weight = 1 / (age + 3) / Math.max(names.size, 4) ** 0.3;
		for (const name of names) scores.set(name, (scores.get(name) ?? 0) + weight);
	}
	const worth = (name: string) => (scores.get(name) ?? 0) * (sourceEnding.test(name) ? 2 : 1);
	return [...scores.keys()].sort((one, other) => worth(other) - worth(one));
}

/** As many as fit, less those that an earlier one ends with. */
function takeNames(ranked: readonly string[], bytes: number, taken: Set<string>): string[] {
	const names: string[] = [];
	let left = bytes;
	for (const name of ranked) {
		if (taken.has(name)) continue;
		left -= Buffer.byteLength(name) + 1;
		if (left < 0) break;
		names.push(name);
		const parts = name.split('/');
		for (const index of parts.keys()) taken.add(parts.slice(index).join('/'));
	}
	return names;
}

export class RecentNames {
	private readonly said = new Recent();
	private readonly shown = new Recent();

	/** `said` are prompts, replies and calls; `shown` are the results of tools. */
	add(kind: 'said' | 'shown', text: string): void {
		if (text !== '') this[kind].add(text);
	}

	/** The texts are redacted first, since a secret is known by its place. Paths are from `folder`. */
	async list(bytes: number, folder?: string): Promise<{said: string[]; shown: string[]}> {
		const rank = async (kind: 'said' | 'shown') =>
			rankNames(await new Redactor().cleanAll(this[kind].texts), kind === 'said', folder);
		const taken = new Set<string>();
		const said = takeNames(await rank('said'), 0.57 * bytes, taken);
		const left = bytes - Buffer.byteLength(said.join(' '));
		return {said, shown: takeNames(await rank('shown'), left, taken)};
	}
}
