import {expect, test} from 'vitest';
import {addAccount} from '../../support/accounts.js';
import {hosts, startApp} from '../../support/app.js';
import {firstLineMark, scribeMark} from '../../support/script.js';

test.each(hosts)('%s: a session stays on its account when a shell of another acts on it', async host => {
	const app = await startApp({host});
	const work = await addAccount(app);
	const release = work.model.hold('Begin the refunds.');
	await app.json('new', '--name=job', '--', 'Begin the refunds.', {env: work.env});
	await work.model.received('Begin the refunds.');
	await app.session('job', 'working');
	release();
	await app.session('job', 'idle');

	await app.json('fork', 'job', '--name=next');
	await work.model.received(scribeMark);
	await work.model.received(firstLineMark);
	await app.session('next', 'idle');

	await app.json('stop', 'job');
	await app.json('resume', 'job');
	await app.session('job', 'idle');
	await app.json('send', 'job', 'Now the taxes.');
	expect((await work.model.received('Now the taxes.')).all).toContain('Begin the refunds.');
	expect((await app.sessions()).map(({name}) => name).sort()).toEqual(['job', 'next']);
	expect(app.model.requests).toEqual([]);
});
