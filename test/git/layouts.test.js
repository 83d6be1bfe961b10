import {existsSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {afterEach, expect, test, vi} from 'vitest';
import {joinStores} from '../../source/features/project/merge-stores.js';
import {findSecondStore} from '../../source/features/project/misplaced.js';
import {readBranch, worktreeFolders} from '../../source/git/checkout.js';
import {listWorktrees} from '../../source/git/worktrees.js';
import {newDocumentPath} from '../../source/model/handoffs/folder.js';
import {readJournal, record} from '../../source/model/journal.js';
import {createStore, openProject, storePath} from '../../source/store/project.js';
import {scratchFolder} from '../support/scratch.js';
import {makeRepository, makeWorktree} from './repository.js';

afterEach(() => vi.unstubAllEnvs());

/** Each makes a repository from `top`, and returns its root and its git folder. */
const layouts = {
	'.bare'({home, top, git}) {
		git('clone', '--bare', top, join(home, 'app/.bare'));
		writeFileSync(join(home, 'app/.git'), 'gitdir: ./.bare\n');
		return [join(home, 'app'), join(home, 'app/.bare')];
	},
	bare({home, top, git}) {
		git('clone', '--bare', top, join(home, 'app.git'));
		return [join(home, 'app.git'), join(home, 'app.git')];
	},
	'separate git folder'({home, top, git}) {
		git('clone', `--separate-git-dir=${home}/app.git`, top, join(home, 'app'));
		return [join(home, 'app'), join(home, 'app.git')];
	},
	submodule({top, git}) {
		git('-c', 'protocol.file.allow=always', 'submodule', 'add', top, 'app');
		return [join(top, 'app'), join(top, '.git/modules/app')];
	},
};

function makeLayout(name) {
	const shop = makeRepository();
	vi.stubEnv('FORKLINE_HOME', join(shop.home, 'state'));
	shop.commit('a.js');
	const [root, gitFolder] = layouts[name](shop);
	const linked = join(shop.home, 'linked');
	shop.git('-C', root, 'worktree', 'add', '-b', 'linked', linked);
	return {root, gitFolder, linked};
}

test.each(Object.keys(layouts))('%s: one project, with the right branches and worktrees', async name => {
	const {root, gitFolder, linked} = makeLayout(name);
	createStore(openProject(root));
	const {path} = await makeWorktree(root, 'spike', {cwd: linked});
	expect(path).toBe(`${root}.worktrees/spike`);
	expect([root, linked, path].map(folder => openProject(folder).root)).toEqual([root, root, root]);
	expect([linked, path].map(readBranch)).toEqual(['linked', 'spike']);
	expect(worktreeFolders(root).sort()).toEqual([linked, path].sort());
	const main = await makeWorktree(root, 'main');
	expect(main.path).toBe(name.includes('bare') ? `${root}.worktrees/main` : root);
	expect((await listWorktrees(root)).map(each => each.path)).not.toContain(gitFolder);
});

test.each(['.bare', 'separate git folder', 'submodule'])(
	'%s: stores of the first release are found, and joined',
	name => {
		const {root, gitFolder, linked} = makeLayout(name);
		function fill(folder, handoff) {
			const project = {root: folder, store: storePath(folder)};
			const path = newDocumentPath(project, {handoffs: {}}, 'tax');
			writeFileSync(path, handoff);
			record(project, {type: 'handoff.created', handoff, task: 'tax', path, cwd: linked, stored: true, plan: {}});
		}
		const listed = folder => Object.values(readJournal(openProject(folder)).handoffs);
		fill(gitFolder, 'aaaaaaaa');
		expect([root, linked].map(folder => listed(folder).length)).toEqual([1, 1]);
		fill(root, 'bbbbbbbb');
		expect([root, linked].map(folder => listed(folder)[0].id)).toEqual(['bbbbbbbb', 'aaaaaaaa']);

		const project = openProject(linked);
		joinStores(project, findSecondStore(project), scratchFolder());
		expect([openProject(linked).root, findSecondStore(openProject(linked))]).toEqual([root, undefined]);
		const paths = new Set(listed(linked).map(({path}) => path));
		expect([...paths].filter(path => path.startsWith(`${root}/.forkline/`) && existsSync(path))).toHaveLength(2);
	},
);

test('the ordinary layout is read with no git', async () => {
	const {home, top, commit} = makeRepository();
	commit('a.js');
	const {path} = await makeWorktree(top, 'spike');
	vi.stubEnv('FORKLINE_DEBUG', join(home, 'debug.log'));
	expect([openProject(path).root, readBranch(path), readBranch(top)]).toEqual([top, 'spike', 'main']);
	expect(existsSync(join(home, 'debug.log'))).toBe(false);
});
