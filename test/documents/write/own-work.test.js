import {appendFileSync, rmSync, utimesSync} from 'node:fs';
import {join} from 'node:path';
import {describe, expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {partOf} from '../../support/speaker-story.js';

const start = Math.floor(Date.now() / 1000) - 3600;
const timeAt = second => new Date((start + second) * 1000);

/** A repository and a transcript in which each step has a time of its own, in seconds from an hour ago. */
async function startPast() {
	const app = await startApp({git: false});
	const lines = [];
	let gitBranch;
	const add = (second, type, content) =>
		lines.push(JSON.stringify({type, timestamp: timeAt(second), cwd: app.project, gitBranch, message: {content}}));
	const git = (second, ...args) =>
		app.run('git', args, {env: {GIT_COMMITTER_DATE: `@${start + second} +0000`, GIT_AUTHOR_DATE: `@${start} +0000`}});
	const touch = (second, path) => utimesSync(join(app.project, path), timeAt(second), timeAt(second));
	const past = {
		app,
		git,
		touch,
		write(second, path) {
			app.write(path, `${second}\n`);
			touch(second, path);
		},
		async commit(second, path) {
			past.write(second, path);
			await git(second, 'add', path);
			await git(second, 'commit', '-m', `Add ${path}`);
		},
		say(second, branch) {
			gitBranch = branch;
			add(second, 'user', 'Go on.');
			add(second + 1, 'assistant', [{type: 'text', text: 'Going on.'}]);
		},
		run(from, to, command) {
			add(from, 'assistant', [{type: 'tool_use', id: `run${from}`, name: 'Bash', input: {command}}]);
			add(to, 'user', [{type: 'tool_result', tool_use_id: `run${from}`, content: ''}]);
		},
		async draft() {
			const path = app.write(join(app.root, 'past.jsonl'), `${lines.join('\n')}\n`);
			const {document} = await app.json('handoff', 'draft', '--transcript', path);
			const list = heading => [...partOf(document, heading).matchAll(/`(.*)`/g)].map(([, file]) => file).sort();
			const branch = /^- Branch: `(.*?)`/m.exec(document)[1];
			const head = /^- HEAD: (.*)/m.exec(document)[1];
			return {branch, head, own: list('Files changed in the'), others: list('Files changed outside')};
		},
	};
	await git(0, 'init');
	await past.commit(0, 'cart.js');
	return past;
}

test("changes are the conversation's only if its own commands made them", async () => {
	const {app, git, write, commit, touch, say, run, draft} = await startPast();
	for (const branch of ['pulled', 'landed']) {
		const worktree = join(app.root, branch);
		await git(1, 'worktree', 'add', '-b', branch, worktree);
		app.write(join(worktree, `${branch}.js`), branch);
		await git(25, '-C', worktree, 'add', '.');
		await git(25, '-C', worktree, 'commit', '-m', branch);
	}
	say(10, 'main');
	run(20, 30, 'git pull');
	await git(25, 'merge', '--ff-only', 'pulled');
	touch(25, 'pulled.js');
	await git(35, 'merge', '--no-ff', '--no-edit', 'landed');
	run(40, 60, 'npm run generate');
	write(45, 'generated.js');
	write(46, 'kept-by-user.js');
	await git(70, 'add', 'kept-by-user.js');
	await git(70, 'commit', '-m', 'Keep it');
	await commit(75, 'by-user.js');
	write(80, 'swept-up.js');
	run(90, 92, 'echo 1 > own.js && git add own.js swept-up.js && git commit -m Own');
	await git(91, 'add', 'swept-up.js');
	await commit(91, 'own.js');
	run(100, 200, 'npm test');
	write(150, 'by-neighbour.js');
	run(210, 220, 'sleep 9; echo 1 > slowly.js');
	write(219, 'slowly.js');
	write(300, 'afterwards.js');
	appendFileSync(join(app.project, 'cart.js'), 'older\n');
	touch(5, 'cart.js');

	expect(await draft()).toMatchObject({
		own: ['generated.js', 'kept-by-user.js', 'own.js', 'slowly.js'],
		others: ['afterwards.js', 'by-neighbour.js', 'by-user.js', 'landed.js', 'pulled.js', 'swept-up.js'],
	});
});

describe("a document has the conversation's own branch", () => {
	async function leaveFeature() {
		const past = await startPast();
		await past.git(5, 'checkout', '-b', 'feature');
		await past.commit(6, 'feature.js');
		past.say(10, 'feature');
		await past.git(20, 'checkout', 'main');
		await past.commit(21, 'later.js');
		return {...past, head: await past.app.git('rev-parse', 'feature')};
	}

	test("with none of today's commits, even once it is deleted or the reflog is", async () => {
		const {app, git, draft, head} = await leaveFeature();
		expect(await draft()).toEqual({branch: 'feature', head, own: [], others: []});
		await git(30, 'branch', '-D', 'feature');
		expect(await draft()).toMatchObject({branch: 'feature', head});
		rmSync(join(app.project, '.git/logs'), {recursive: true});
		expect(await draft()).toMatchObject({branch: 'feature', head: expect.stringMatching(/^not known/)});
	});

	test('under its new name', async () => {
		const {git, draft, head} = await leaveFeature();
		await git(30, 'checkout', 'feature');
		await git(31, 'branch', '-m', 'refunds');
		expect(await draft()).toMatchObject({branch: 'refunds', head});
	});

	test('that it switched to itself, though its transcript names only the first', async () => {
		const {git, say, run, draft} = await startPast();
		say(10, 'main');
		run(20, 20, 'git checkout -b feature');
		await git(20, 'checkout', '-b', 'feature');
		expect((await draft()).branch).toBe('feature');
		await git(30, 'checkout', '--detach');
		expect((await draft()).branch).toBe('feature');
	});
});
