import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {addCodex, row, say} from '../../support/codex.js';

test('after /new or /fork, no message goes to the conversation that is out of sight', async () => {
	const app = await startApp({host: 'tmux'});
	const codex = await addCodex(app);
	await app.json('new', '--agent', 'codex', '--name', 'shop', 'Begin.');
	const terminal = await codex.trustHooks('shop');
	await terminal.sees('Worked for');
	await app.session('shop', 'idle');
	const refused = {code: 'no-messages', message: expect.stringContaining('has gone on to another conversation')};

	await say(terminal, '/new');
	await terminal.sees('Where should the new conversation run?');
	await terminal.press('Enter');
	await terminal.loses('Begin.');
	await terminal.sees(/shop\n.*shortcuts/);
	expect(await app.refusal('send', 'shop', 'Too early.')).toMatchObject(refused);

	await say(terminal, 'Begin again.');
	const second = await row(app, 'shop-2', ({activity}) => activity === 'Done.');
	const {message} = await app.json('send', 'shop', 'Mind the cents.', '--wait');
	expect(message).toMatchObject({state: 'delivered', to: second.id});
	await terminal.sees(/Mind the cents\..*Worked for/s);

	await say(terminal, '/fork');
	await terminal.sees(/Where should|[Ff]orked/);
	await terminal.press('Enter');
	await terminal.sees(/[Ff]orked/);
	expect(await app.refusal('send', 'shop', 'Too early.')).toMatchObject(refused);
});
