import {execFileSync} from 'node:child_process';
import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {vi} from 'vitest';
import {withWorktree} from '../../source/git/make-worktree.js';
import {scratchFolder} from '../support/scratch.js';

export const makeWorktree = (root, branch, options) =>
	withWorktree({root, cwd: root, branch, ...options}, made => made);

/** A real repository with no commits, and a home of its own. The test must undo the stubbed variables. */
export function makeRepository() {
	const home = scratchFolder();
	const top = join(home, 'shop');
	vi.stubEnv('HOME', home);
	vi.stubEnv('XDG_CONFIG_HOME', home);
	const env = {PATH: process.env.PATH, HOME: home};
	writeFileSync(join(home, '.gitconfig'), '[user]\nname = Test\nemail = test@example.com\n');
	execFileSync('git', ['init', '--quiet', '--initial-branch=main', top], {env});
	const git = (...args) => execFileSync('git', args, {cwd: top, env, encoding: 'utf8', stdio: 'pipe'}).trim();
	const write = (path, content) => writeFileSync(join(top, path), content);
	function commit(path, subject = `Add ${path}`) {
		write(path, `${subject}\n`);
		git('add', path);
		git('commit', '-m', subject);
		return git('rev-parse', 'HEAD');
	}
	return {home, top, git, write, commit};
}
