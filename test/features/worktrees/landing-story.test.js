import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {checkRun, startForge} from '../../support/forge.js';

test('on the screen, a conflict is told to the session, and its worktree then lands', async () => {
	const app = await startApp({host: 'tmux'});
	const forge = await startForge(app);
	forge.pulls.push({number: 7, state: 'OPEN', headRefName: 'spike', checks: checkRun('FAILURE')});
	await app.commit('.gitignore', '.env\nvendor/\n');
	app.write('.env', 'PORT=1\n');
	app.write('.worktreeinclude', '.env\n');
	await app.json(
		'config',
		'set',
		'worktreeSetup',
		JSON.stringify({[app.project]: ['sh', '-c', 'mkdir vendor; cp .env vendor']}),
	);
	const {cwd} = await app.start('spike', undefined, '--worktree', 'spike');
	expect(app.read(join(cwd, 'vendor/.env'))).toBe('PORT=1\n');
	app.write(join(cwd, 'cart.js'), 'theirs\n');
	await app.git('-C', cwd, 'commit', '--all', '-m', 'Count the total');
	await app.commit('cart.js', 'ours\n');

	const screen = await app.screen({columns: 200, rows: 50});
	await screen.sees(/Lands in +main/, /PR +#7, open/, /Checks +failed: unit/);
	await screen.resize(80, 24);
	await screen.type('L');
	await screen.sees('spike conflicts with main in 1 file', 'Tell spike?');
	await screen.type('y');
	await app.model.received('spike conflicts with main in cart.js.');
	await app.git('-C', cwd, 'merge', '--strategy=ours', 'main');
	await screen.sees('Message to spike: delivered');
	await app.session('spike', 'idle');
	await screen.sees(/spike +(idle|done)/);

	await screen.type('L');
	await screen.sees('Land spike?', 'Stops spike, which is idle', 'Count the total', 'M cart.js');
	await screen.type('s');
	await screen.sees(/Landed spike in main as \w+; stopped spike; removed its worktree/);
	expect([existsSync(cwd), app.read('cart.js')]).toEqual([false, 'theirs\n']);
	expect(await app.git('log', '-1', '--format=%s')).toBe('Count the total');
	// Each L asks once whether the branch was merged there.
	expect(forge.queries.filter(query => query.includes('pullRequests(')).length).toBeLessThan(6);
});
