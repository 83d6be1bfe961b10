import {execFileSync} from 'node:child_process';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {eventually} from '../../support/eventually.js';
import {filesHolding, storeOf} from '../../support/files.js';
import {callIn, forklineTool} from '../../support/script.js';

test("what a project's .env files hold under secrets' names is redacted in any words", async () => {
	const app = await startApp();
	const worktree = join(app.root, 'spike');
	await app.git('worktree', 'add', '-b', 'spike', worktree);
	app.write('.env', 'DB_PASSWORD=quincejam\nPOSTGRES_PASSWORD=postgres\nCITY=Marmalade\n# OLD_TOKEN=oldmedlar7\n');
	app.write('.env.example', 'DB_PASSWORD=rhubarb\n');
	app.write('.env.local', 'DB_USER=shopkeeper\nDB_PASS=shopkeeper\nDATABASE_URL=postgres://app:s%40loe99@db/shop\n');
	app.write('apps/web/.env.production', Buffer.from('\ufeffexport STRIPE_KEY="fig/tree 42"\r\n', 'utf16le'));
	app.write(join(worktree, 'api/.env'), 'SMTP_PASS=dam#son1\n');
	execFileSync('mkfifo', [join(app.project, '.env.pipe')]);

	const secrets = [
		'quincejam',
		'oldmedlar7',
		's@loe99',
		'fig/tree 42',
		'fig%2Ftree%2042',
		'dam#son1',
		btoa('quincejam'),
	];
	const kept = 'postgres, Marmalade, rhubarb, shopkeeper';
	const {handoff} = await app.json('handoff', 'write', `## OBJECTIVE\n\nTry ${secrets.join(', ')} with ${kept}.`);
	expect(app.read(handoff.path)).toContain(`Try ${secrets.map(() => '[redacted token]').join(', ')} with ${kept}.`);
});

test('such a value is in nothing that is stored, shown to a session or sent, even if it was searched for before', async () => {
	const app = await startApp();
	app.write('.env', 'DB_PASSWORD=quincejam\n');
	app.model.on('Log in with', {text: 'I got in with quincejam, but not with medlartart.'});
	await app.start('checkout', 'Log in with quincejam now.');
	// The reply may reach the transcript after the turn has ended.
	await eventually(async () => (await app.json('search', 'got')).matches.length > 0);
	expect(JSON.stringify(await app.json('search', 'got'))).toContain('[redacted token], but not with medlartart');

	app.write('api/.env', 'API_SECRET=medlartart\n');
	expect(JSON.stringify(await app.json('search', 'got'))).toContain('but not with [redacted token]');
	expect(await callIn(app, 'checkout', forklineTool('recall', {query: 'got'}))).toContain(
		'got in with [redacted token]',
	);
	expect(await app.refusal('send', 'checkout', 'try quincejam')).toMatchObject({code: 'secret'});

	await app.json('fork', 'checkout', '--no-model');
	const [{path}] = await app.handoffs();
	expect(app.read(path)).toContain('Log in with [redacted token] now.');
	for (const value of ['quincejam', 'medlartart'])
		expect(filesHolding(join(app.project, '.forkline'), value)).toEqual([]);
	expect(filesHolding(storeOf(app), 'quincejam')).toEqual([]);
});
