// A bind mount stands in for a disk that takes several spellings of one folder's name.
import {existsSync, mkdirSync, readdirSync, renameSync} from 'node:fs';
import {join} from 'node:path';
import {describe, expect, test} from 'vitest';
import {folderKey} from '../../source/store/project.js';
import {startApp} from '../support/app.js';
import {filesUnder} from '../support/files.js';
import {ensureSandbox} from '../support/sandbox.js';

const composed = 'café'.normalize('NFC');
const decomposed = 'café'.normalize('NFD');

/** Two real folders, which `asOne` shows to its command as the same. */
async function startWithTwo(one, other) {
	ensureSandbox();
	const app = await startApp({host: 'tmux', folder: one});
	const twin = join(app.env.HOME, other);
	await app.run('git', ['clone', app.project, twin]);
	const asOne = async (cwd, ...args) => {
		const mount = ['--dev-bind', '/', '/', '--bind', app.project, twin, '--chdir', cwd];
		return JSON.parse((await app.run('bwrap', [...mount, process.execPath, app.cli, '--json', ...args])).stdout);
	};
	return {app, twin, asOne, storeOf: root => join(app.state, 'projects', folderKey(root))};
}

function addSessions(app, store, root, ...sessions) {
	const created = sessions.map(([session, name, id]) => {
		const fact = {v: 1, at: 1, type: 'session.created', session, name, cwd: root, args: [], conversation: {id}};
		return `${JSON.stringify(fact)}\n`;
	});
	app.write(join(store, 'project.json'), JSON.stringify({v: 1, root}));
	app.write(join(store, 'journal.jsonl'), created.join(''));
}

const names = ({sessions}) => sessions.map(({name}) => name).sort();

describe.runIf(process.platform === 'linux')('a project with two spellings', () => {
	test.each([
		['accent', decomposed, composed],
		['letter case', 'Shop', 'shop'],
	])('has one store if the disk ignores the %s, and else two', async (_, one, other) => {
		const {app, twin, asOne, storeOf} = await startWithTwo(one, other);
		addSessions(app, storeOf(app.project), app.project, ['session1', 'checkout', 'c1']);
		expect(names(await app.json('list', {cwd: twin}))).toEqual([]);
		await app.run('rm', ['-rf', storeOf(twin)]);
		expect(names(await asOne(twin, 'list'))).toEqual(['checkout']);
		expect(existsSync(storeOf(twin))).toBe(false);
	});

	test('has its split stores joined, whole, and once', async () => {
		const {app, twin, asOne, storeOf} = await startWithTwo(decomposed, composed);
		addSessions(app, storeOf(app.project), app.project, ['session1', 'checkout', 'c1'], ['session2', 'tax', 'c2']);
		addSessions(app, storeOf(twin), twin, ['session3', 'checkout', 'c3'], ['session4', 'tax-again', 'c2']);
		app.write(join(storeOf(twin), 'generations/handoff1/1/HANDOFF.md'), 'Keep the cents.');
		await app.json('work', 'start', 'refunds', {cwd: twin});
		expect(names(await app.json('list'))).toEqual(['checkout', 'tax']);

		for (const cwd of [app.project, twin]) {
			const listed = await asOne(cwd, 'list');
			expect(names(listed)).toEqual(['checkout', 'checkout-2', 'tax']);
			expect(new Set(listed.sessions.map(each => each.cwd))).toEqual(new Set([app.project]));
			expect(JSON.stringify(await asOne(cwd, 'work', 'summary'))).toContain('refunds');
		}
		expect(app.read(join(storeOf(app.project), 'generations/handoff1/1/HANDOFF.md'))).toBe('Keep the cents.');
		expect(readdirSync(join(app.state, 'backups'))).toHaveLength(1);
	});

	test('finds the past conversations that Claude filed under its own spelling', async () => {
		const {app, twin, asOne, storeOf} = await startWithTwo(decomposed, composed);
		await app.run('claude', ['-p', 'Count the cents'], {cwd: twin});
		const [folder] = readdirSync(join(app.env.HOME, '.claude/projects'));
		const [transcript] = filesUnder(join(app.env.HOME, '.claude/projects', folder)).filter(path =>
			path.endsWith('.jsonl'),
		);
		// A headless run is no session.
		app.write(transcript, app.read(transcript).replaceAll('"sdk-cli"', '"cli"'));
		addSessions(app, storeOf(app.project), app.project);
		expect(names(await asOne(app.project, 'list', '--past'))).toEqual(['count-the-cents']);
	});

	test('has a join that was killed finished by the next command', async () => {
		const {app, twin, asOne, storeOf} = await startWithTwo(decomposed, composed);
		addSessions(app, storeOf(app.project), app.project, ['session1', 'checkout', 'c1']);
		addSessions(app, storeOf(twin), twin, ['session2', 'tax', 'c2']);
		mkdirSync(join(storeOf(app.project), 'joining'));
		renameSync(storeOf(twin), join(storeOf(app.project), 'joining/aside000'));
		expect(names(await asOne(twin, 'list'))).toEqual(['checkout', 'tax']);
	});

	test('keeps a live session of the other store going', async () => {
		const {app, twin, asOne, storeOf} = await startWithTwo(composed, decomposed);
		await app.start('checkout');
		addSessions(app, storeOf(twin), twin, ['session2', 'tax', 'c2']);
		expect(names(await asOne(twin, 'list'))).toEqual(['checkout', 'tax']);
		await asOne(twin, 'send', 'checkout', 'Mind the cents.');
		await app.model.received('Mind the cents.');
	});
});
