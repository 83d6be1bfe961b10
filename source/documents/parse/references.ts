import {homedir} from 'node:os';
import {resolve} from 'node:path';
import {commitExists} from '../../git/history.js';
import {attempt, readText, tryStat} from '../../system/files.js';
import {type Block, codeSpans, inlineTokens} from './outline.js';

type Reference = {line: number; path: string; at?: number};

const extension =
	/\.(\w*[jt]sx?|json|md|py|rb|go|rs|java|kt|swift|c|h|cpp|cs|php|exs?|sh|sql|ya?ml|toml|s?css|html|vue|svelte|txt|lock|env)$/;

function asFile(word: string): Omit<Reference, 'line'> | undefined {
	const [, path, at] =
		/^([^\s:*?<>{}$()=,|"'@-][^\s:*?<>{}$()=,|"']*?)(?:(?::|#L)(\d+)(?:[-:]L?\d+)?)?$/.exec(word) ?? [];
	const isFile =
		path &&
		(extension.test(path)
			? !/^(\.\w+|[A-Z]\w+\.js|process\.env)$/.test(path)
			: path.includes('/') && (at || /^\.{1,2}\//.test(path) || path.endsWith('/')));
	return isFile ? {path, at: at ? Number(at) : undefined} : undefined;
}

/** The files that a line points to: in code, in a link, or bare as `path:line`. */
export function findFileReferences(line: string): Omit<Reference, 'line'>[] {
	const links = line.includes('](')
		? inlineTokens(line).flatMap(token =>
				token.type === 'link_open' ? (attempt(() => decodeURI(String(token.attrGet('href')))) ?? []) : [],
			)
		: [];
	const bare = line
		.replace(/`[^`]*`/g, ' ')
		.split(/[\s(),;]+/)
		.map(word => word.replace(/[.:]$/, ''))
		.filter(word => /\.\w+:\d+$/.test(word));
	return [...codeSpans(line), ...links.map(link => link.replace(/#(?!L\d).*/, '')), ...bare].flatMap(
		word => asFile(word) ?? [],
	);
}

function faultOf({path, at}: Reference, bases: readonly string[]): string | undefined {
	const found = bases.map(base => resolve(base, path.replace(/^~(?=\/)/, homedir()))).find(tryStat);
	if (!found) return `${path} does not exist`;
	const stat = tryStat(found);
	const lines =
		at && stat?.isFile() && stat.size < 16 * 1024 * 1024
			? readText(found)?.replace(/\n$/, '').split('\n').length
			: undefined;
	return at && lines !== undefined && at > lines ? `${path} has no line ${at}; it ends at ${lines}` : undefined;
}

const mostCommits = 50;

/** References that lead nowhere. A file that a next step names may be still to make, unless it has a line number. */
export async function deadReferences(
	outline: readonly Block[],
	bases: readonly string[],
	repository: string | undefined,
) {
	const blocks = outline.filter(({kind, own}) => (kind === 'text' || kind === 'row') && !own);
	const lines = blocks.flatMap(({text, start, section}) =>
		text.split('\n').map((content, index) => ({content, section, line: start + index + 1})),
	);
	const dead = lines.flatMap(({content, section, line}) =>
		findFileReferences(content)
			.filter(
				({path, at}) => at || section === 'references' || (path.includes('/') && section !== 'immediate-next-step'),
			)
			.flatMap(file => faultOf({...file, line}, bases) ?? [])
			.map(message => ({line, message})),
	);
	const commits = lines.flatMap(({content, line}) =>
		[
			...content.matchAll(
				/(?:\bcommits? `?|`(?=[0-9a-f]{7,12}`|[0-9a-f]{40}`))((?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,40})\b(?!-)/gi,
			),
		].map(([, hash = '']) => ({hash, line})),
	);
	for (const {hash, line} of repository ? commits.slice(0, mostCommits) : []) {
		if (repository && !(await commitExists(repository, hash)))
			dead.push({line, message: `commit ${hash} is not in this repository`});
	}
	return dead;
}
