import {readFileSync} from 'node:fs';
import {dirname, join, relative} from 'node:path';
import {expect, test} from 'vitest';
import {filesUnder} from './support/files.js';
import {checkout} from './support/world.js';

const source = join(checkout, 'source');
const folderOf = path => relative(source, path).split('/')[0];
const stem = path => path.replace(/\.[jt]sx?$/, '');

const imports = new Map(
	filesUnder(source).map(file => {
		const names = [...readFileSync(file, 'utf8').matchAll(/(?:from |import\()'(\.[^']+)'/g)];
		return [stem(file), names.map(([, name]) => stem(join(dirname(file), name)))];
	}),
);

function foldersReachedFrom(folder) {
	const reached = new Set([...imports.keys()].filter(file => folderOf(file) === folder));
	expect(reached.size).toBeGreaterThan(0);
	for (const file of reached) for (const next of imports.get(file)) reached.add(next);
	return new Set([...reached].map(folderOf));
}

const entries = ['commands', 'ui', 'hooks', 'mcp'];
const below = ['sessions', 'handoffs', 'messages', 'claude', 'hosts', 'git', 'terminals', 'forge', 'agents'];

test.each([
	['handoffs', ['documents', 'messages']],
	['tracker', ['documents', 'actions', ...entries]],
	['messages', ['handoffs', 'documents']],
	['hooks', ['ui', 'commands']],
	['actions', entries],
	['store', [...below, 'documents', 'tracker', 'actions', ...entries]],
	...[...below, 'documents', 'work'].map(folder => [folder, ['tracker', 'actions', ...entries]]),
])('nothing in %s leads to %j', (folder, forbidden) => {
	expect(forbidden.filter(other => foldersReachedFrom(folder).has(other))).toEqual([]);
});
