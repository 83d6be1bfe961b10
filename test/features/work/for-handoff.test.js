import {join} from 'node:path';
import {afterEach, expect, test, vi} from 'vitest';
import {readWorkState} from '../../../source/features/work/for-handoff.js';
import {makeRepository} from '../../git/repository.js';

afterEach(() => vi.unstubAllEnvs());

test('a git that fails is recorded as such, not as a repository with no remote', async () => {
	const {home, top, write} = makeRepository();
	const project = {root: top, store: join(home, 'store')};
	vi.stubEnv('GH_REPO', '');
	expect((await readWorkState(project, {cwd: top})).forge).toEqual({unavailable: 'the repository has no remote'});
	write('.git/config', '[junk');
	expect((await readWorkState(project, {cwd: top})).forge.unavailable).toMatch(/^git remote failed: .*bad config/);
});
