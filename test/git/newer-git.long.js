import {execFileSync} from 'node:child_process';
import {rmSync} from 'node:fs';
import {join} from 'node:path';
import {afterEach, expect, test, vi} from 'vitest';
import {readBranch, worktreeFolders} from '../../source/git/checkout.js';
import {takeSnapshot} from '../../source/git/snapshot.js';
import {findLostFolder} from '../../source/git/worktrees.js';
import {openProject} from '../../source/store/project.js';
import {which} from '../support/programs.js';
import {scratchFolder} from '../support/scratch.js';
import {makeRepository, makeWorktree} from './repository.js';

afterEach(() => vi.unstubAllEnvs());

/** Reftables came with git 2.45, and relative worktree paths with 2.48. */
function useNewerGit() {
	const [major, minor] = /\d+\.\d+/
		.exec(execFileSync('git', ['version']))[0]
		.split('.')
		.map(Number);
	if (major > 2 || minor >= 48) return;
	if (!which('micromamba')) {
		throw new Error('git 2.48 or later is missing. Run: conda install -c conda-forge "git>=2.48"');
	}
	const folder = join(scratchFolder(), 'git');
	execFileSync('micromamba', ['create', '-y', '-p', folder, '-c', 'conda-forge', 'git>=2.48']);
	vi.stubEnv('PATH', `${folder}/bin:${process.env.PATH}`);
}

test('a reftable repository with relative worktree paths is one project, on the right branches', async () => {
	useNewerGit();
	const {home, top: origin, git, commit} = makeRepository();
	commit('a.js');
	const top = join(home, 'app');
	git('clone', '--ref-format=reftable', '--config=worktree.useRelativePaths=true', origin, top);
	const {path} = await makeWorktree(top, 'spike');
	expect([readBranch(top), readBranch(path), openProject(path).root]).toEqual(['main', 'spike', top]);
	expect([worktreeFolders(top), (await takeSnapshot(path)).branch]).toEqual([[path], 'spike']);
	git('-C', top, 'switch', '-c', 'other');
	expect(readBranch(top)).toBe('other');
	git('-C', top, 'switch', '--detach');
	expect(readBranch(top)).toBeUndefined();

	rmSync(path, {recursive: true});
	expect(findLostFolder(top, path).branch).toBe('spike');
	expect((await makeWorktree(top, 'spike')).path).toBe(path);
});
