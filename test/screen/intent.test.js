import {expect, test} from 'vitest';
import {startApp} from '../support/app.js';

test('Alt+D edits a form, and a key does nothing that was meant for something else', async () => {
	const app = await startApp({host: 'tmux'});
	await app.start('checkout');
	await app.json('fork', 'checkout', '--goal=refunds', '--no-open', '--no-model');
	const [{id}] = await app.handoffs();
	await app.json('archive', id, '--force');
	const screen = await app.screen();
	await screen.sees(/checkout +(idle|done)/);

	await screen.type('\u001bdmred green\u0001\u001bd\u001bxblue');
	await screen.sees('Message to checkout', 'blue green');
	await screen.press('C-c');

	await screen.type('Pyk\u001by');
	await screen.sees('for good?', /❯ n +No/);
	await screen.type('n');
	await screen.loses('for good?');

	// Whether the question or the form opens first, the y in this text answers nothing.
	await screen.type('Pmmy way');
	await screen.sees(/for good\?|my way[\s\S]*Another dialog was open/);
	await screen.press('C-c');

	await screen.type('x');
	await screen.sees('Stop checkout?');
	await app.json('stop', 'checkout');
	await screen.sees('The row under the cursor changed', /checkout +ended/);
	expect(await app.handoffs()).toMatchObject([{state: 'ready'}]);
});
