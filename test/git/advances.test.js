import fc from 'fast-check';
import {afterEach, expect, test, vi} from 'vitest';
import {commitsBetween, filesBetween, isAncestor, readAdvances} from '../../source/git/history.js';
import {makeRepository} from './repository.js';

afterEach(() => vi.unstubAllEnvs());

test('asking about many commits at once gives what asking about each gives', async () => {
	const {top, git, commit} = makeRepository();
	const hashes = [commit('cart.js'), commit('a b.js')];
	git('switch', '-c', 'side');
	hashes.push(commit('tax.js'), commit('é.js'));
	git('switch', '-c', 'dropped');
	hashes.push(commit('never.js'));
	git('switch', 'main');
	hashes.push(commit('cart.js', 'Change the cart'));
	git('merge', '--no-edit', 'side');
	hashes.push(git('rev-parse', 'HEAD'), 'f'.repeat(40));
	git('commit', '--allow-empty', '-m', 'Change nothing');
	const head = git('rev-parse', 'HEAD');

	const expected = new Map();
	for (const hash of hashes) {
		const [commits, files] = [await commitsBetween(top, hash, head), await filesBetween(top, hash, head)];
		expected.set(hash, (await isAncestor(top, hash, head)) ? {commits, files} : null);
	}
	expect([...expected.values()].filter(Boolean)).toHaveLength(6);
	await fc.assert(
		fc.asyncProperty(fc.shuffledSubarray(hashes), async starts => {
			expect(await readAdvances(top, starts, head)).toEqual(new Map(starts.map(hash => [hash, expected.get(hash)])));
		}),
		{numRuns: 40},
	);
});
