import {mkdirSync, readdirSync, readFileSync, writeFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {vi} from 'vitest';
import {landWorktree, planLanding} from '../../../source/features/landing/merge.js';
import {removeCommand} from '../../../source/features/worktrees/remove.js';
import {openProject} from '../../../source/store/project.js';
import {makeRepository} from '../../git/repository.js';
import {which} from '../../support/programs.js';

export function write(folder, path, content, options) {
	mkdirSync(dirname(join(folder, path)), {recursive: true});
	writeFileSync(join(folder, path), content, options);
}

/** `agreed` are the ignored files that were named before the yes. */
export const removeOwnWorktree = (project, worktree, agreed) =>
	removeCommand.run({project, caller: {via: 'shell'}}, {worktree, agreed});

/** A project in a real repository, on a machine with no agent. The test must undo the stubbed variables. */
export function makeShop() {
	const repository = makeRepository();
	const {home, top, git} = repository;
	vi.stubEnv('FORKLINE_HOME', join(home, 'forkline'));
	vi.stubEnv('FORKLINE_CLAUDE', join(home, 'no-claude'));
	vi.stubEnv('PATH', `${dirname(which('git'))}:/usr/bin:/bin`);
	function commitIn(folder, path, content, subject = `Change ${path}`) {
		write(folder, path, content);
		git('-C', folder, 'add', '--force', '--', path);
		git('-C', folder, 'commit', '-m', subject);
	}
	commitIn(top, '.gitignore', '.env\n*.local\nnode_modules/\nvendor/\nbuild/\n');
	commitIn(top, 'cart.js', 'one\ntwo\nthree\n');
	const project = openProject(top);
	return {
		...repository,
		project,
		commitIn,
		hook: (name, script) => write(top, `.git/hooks/${name}`, `#!/bin/sh\n${script}\n`, {mode: 0o755}),
		async land(branch, {squash = false, keep = false} = {}) {
			const {worktree, stamp} = await planLanding(project, branch, keep);
			return landWorktree(project, {path: worktree.path, stamp, squash, keep});
		},
		/** All that a landing which fails must leave as it was. */
		describeAll: () => [
			git('for-each-ref'),
			git('worktree', 'list', '--porcelain'),
			git('ls-files', '--stage'),
			git('status', '--porcelain', '--ignored'),
			readFileSync(join(top, 'cart.js'), 'utf8'),
			readdirSync(join(top, '.git')).filter(name => /MERGE|SQUASH|forkline|lock/.test(name)),
		],
	};
}
