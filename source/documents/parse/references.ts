import {attempt} from '../../system/files.js';
import {inlineTokens} from './markdown.js';
import {codeSpans} from './outline.js';

export type FileReference = {path: string; line?: number};

const longestPath = 1024;

const knownExtension =
	/\.(\w*[jt]sx?|json|md|py|rb|go|rs|java|kt|swift|c|h|cpp|cs|php|exs?|sh|sql|ya?ml|toml|s?css|html|vue|svelte|txt|lock|env)$/;
/** A word with none of the signs of code or a glob, then perhaps `:12`, `:12-20` or `#L12`. */
const pathAndLine = /^([^\s:*?<>{}$()=,|"'@-][^\s:*?<>{}$()=,|"']*?)(?:(?::|#L)(\d+)(?:[-:]L?\d+)?)?$/;
/** Words that only end like a file's name, such as `.ts`, `Node.js` and `process.env`. */
const lookalike = /^(\.\w+|[A-Z]\w+\.js|process\.env)$/;
const dotSlashStart = /^\.{1,2}\//;
const endsInLineNumber = /\.\w+:\d+$/;
/** The part of a link after `#`, unless it is a line number. */
const linkFragment = /#(?!L\d).*/;
/** Hex digits with both a digit and a letter, after the word "commit", or alone in code at the length of a hash. */
const commitHash =
	/(?:\bcommits? `?|`(?=[0-9a-f]{7,12}`|[0-9a-f]{40}`))((?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,40})\b(?!-)/gi;

function looksLikeFile(path: string, hasLine: boolean): boolean {
	if (knownExtension.test(path)) return !lookalike.test(path);
	return path.includes('/') && (hasLine || dotSlashStart.test(path) || path.endsWith('/'));
}

function parseFileReference(word: string): FileReference | undefined {
	if (word.length > longestPath) return undefined;
	const [, path, digits] = pathAndLine.exec(word) ?? [];
	if (!path || !looksLikeFile(path, digits !== undefined)) return undefined;
	return {path, line: digits === undefined ? undefined : Number(digits)};
}

function listLinkTargets(text: string): string[] {
	if (!text.includes('](')) return [];
	const links = inlineTokens(text).filter(({type}) => type === 'link_open');
	const targets = links.flatMap(link => attempt(() => decodeURI(String(link.attrGet('href')))) ?? []);
	return targets.map(target => target.replace(linkFragment, ''));
}

function listBareReferences(text: string): string[] {
	const withoutCode = text.replace(/`[^`]*`/g, ' ');
	const words = withoutCode.split(/[\s(),;]+/).map(word => word.replace(/[.:]$/, ''));
	return words.filter(word => endsInLineNumber.test(word));
}

/** The files that some text points to: in code, in a link, or bare as `path:line`. */
export function findFileReferences(text: string): FileReference[] {
	const candidates = [...codeSpans(text), ...listLinkTargets(text), ...listBareReferences(text)];
	return candidates.flatMap(word => parseFileReference(word) ?? []);
}

export const findCommitHashes = (text: string) => [...text.matchAll(commitHash)].flatMap(match => match[1] ?? []);
