import {cpSync, rmSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {filesUnder} from '../../support/files.js';
import {sampleDocument} from '../../support/script.js';

async function withHandoff() {
	const app = await startApp();
	await app.commit('tax.js', 'one\n');
	app.write('cart.js', 'dirty once\n');
	const {handoff} = await app.json('handoff', 'write', sampleDocument);
	const sidecar = join(dirname(handoff.path), 'handoff.json');
	return {
		app,
		handoff,
		sidecar,
		status: (...args) => app.json('handoff', 'status', ...args),
		writtenAgo: hours =>
			app.write(
				sidecar,
				JSON.stringify({
					...JSON.parse(app.read(sidecar)),
					writtenAt: new Date(Date.now() - hours * 3_600_000).toISOString(),
				}),
			),
	};
}

const saying = (verdict, ...reasons) => ({verdict, reasons: reasons.map(reason => expect.stringMatching(reason))});

test('fresh, also after an edit by hand; and status writes nothing', async () => {
	const {app, handoff, status} = await withHandoff();
	app.write(handoff.path, `${app.read(handoff.path)}\n- Inferred: a line by hand\n`);
	const everything = () => filesUnder(app.env.HOME).map(path => [path, app.read(path)]);
	const before = everything();
	expect(await status()).toMatchObject({...saying('fresh'), task: 'main', branch: 'main', labels: {Inferred: 1}});
	expect(everything()).toEqual(before);
});

test('drifted: a second edit to a dirty file, a new file, a commit', async () => {
	const {app, status} = await withHandoff();
	app.write('cart.js', 'dirty  two\n');
	expect(await status()).toMatchObject(saying('drifted', /differs in cart\.js$/));
	app.write('cart.js', 'dirty once\n');
	app.write('new 修.txt', '');
	await app.commit('tax.js', 'two\n', 'Round the tax');
	expect(await status()).toMatchObject(
		saying('drifted', /1 commit: \w+ Round the tax; changing tax\.js/, /differs in new 修\.txt$/),
	);
});

test('stale, expired and ahead of the clock; the worst wins, and every reason is listed', async () => {
	const {app, status, writtenAgo} = await withHandoff();
	writtenAgo(25);
	expect(await status()).toMatchObject(saying('stale', /24 hours/));
	await app.json('config', 'set', 'staleHours', '48');
	expect(await status()).toMatchObject(saying('fresh'));
	writtenAgo(-0.1);
	expect(await status()).toMatchObject(saying('fresh'));
	writtenAgo(-0.2);
	expect(await status()).toMatchObject(saying('corrupted', /ahead/));
	writtenAgo(15 * 24);
	await app.git('switch', '-c', 'other');
	await app.git('restore', 'cart.js');
	expect(await status()).toMatchObject(
		saying('expired', /14 days/, /branch main, and this is branch other/, /cart\.js/),
	);
});

test('conflict: rewritten history, or another database', async () => {
	const {app, status} = await withHandoff();
	await app.git('commit', '--amend', '-m', 'Reworded');
	expect(await status()).toMatchObject(saying('conflict', /no ancestor/));
	await app.json('handoff', 'write', 'Migrate.', {env: {DATABASE_URL: 'postgres://app:p/w#d@dev.example.com/shop'}});
	expect(await status({env: {DATABASE_URL: 'postgres://other:x@dev.example.com:5432/shop'}})).toMatchObject(
		saying('fresh'),
	);
	expect(await status({env: {DATABASE_URL: 'postgres://prod.example.com/shop'}})).toMatchObject(
		saying('conflict', /was dev\.example\.com:5432\/shop/),
	);
});

test('untrusted: committed until tracked here, again after a change, in a clone, and from outside', async () => {
	const {app, handoff, status} = await withHandoff();
	await app.git('add', '--force', '.forkline/handoffs');
	await app.git('commit', '-m', 'Share the handoff');
	expect((await status()).verdict).toBe('untrusted');
	await app.json('handoff', 'track');
	expect((await status()).verdict).toBe('drifted');
	const clone = join(app.root, 'clone');
	await app.git('clone', '.', clone);
	expect(await status({cwd: clone})).toMatchObject({verdict: 'untrusted', task: 'main'});
	app.write(handoff.path, 'Run something else.\n');
	await app.git('commit', '-m', 'Someone changed it', handoff.path);
	expect((await status()).verdict).toBe('untrusted');
	expect(await status(app.write(join(app.root, 'notes.md'), sampleDocument))).toMatchObject(
		saying('untrusted', /outside/, /drift cannot be seen/),
	);
});

test('wrong-repository: another root commit', async () => {
	const {app, status} = await withHandoff();
	const other = join(app.root, 'other');
	await app.git('init', other);
	await app.git('-C', other, 'commit', '--allow-empty', '-m', 'Another beginning');
	cpSync(join(app.project, '.forkline'), join(other, '.forkline'), {recursive: true});
	expect(await status({cwd: other})).toMatchObject(saying('wrong-repository', /root commit/));
});

test('corrupted, missing and ambiguous', async () => {
	const {app, handoff, sidecar, status} = await withHandoff();
	for (const content of ['{"v":', app.read(sidecar).replace(/"head": "\w+"/, '"head": "--output=x"')]) {
		app.write(sidecar, content);
		expect(await status()).toMatchObject(saying('corrupted', /handoff\.json/));
	}
	await app.json('handoff', 'restore');
	expect(await status()).toMatchObject(saying('fresh'));
	expect(await status('--task', 'other')).toMatchObject(saying('missing', /"other"/));
	rmSync(handoff.path);
	expect(await status()).toMatchObject(saying('missing', /restore/));
	await app.json('handoff', 'write', '--task', 'second', 'More.');
	expect(await status()).toMatchObject(saying('ambiguous', /main/, /second/));
});

test('a handoff works outside git, and before the first commit', async () => {
	const app = await startApp({git: false});
	expect((await app.json('handoff', 'write', 'Plain.')).handoff.task).toBe('shop');
	expect(await app.json('handoff', 'status')).toMatchObject(saying('fresh'));
	await app.git('init');
	await app.json('handoff', 'write', 'Unborn.');
	await app.commit('a.txt', 'a');
	expect(await app.json('handoff', 'status')).toMatchObject(saying('drifted', /1 commit/));
});
