import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';

test('a session stays usable after ctrl+z, SIGTSTP and SIGSTOP', async () => {
	const app = await startApp({host: 'tmux'});
	const {pid} = await app.start('checkout');
	const terminal = await app.attach('checkout');
	const ways = {
		'the key': () => terminal.press('C-z'),
		'the key sent to the pane': () => app.tmux('send-keys', 'C-z'),
		SIGTSTP: () => process.kill(pid, 'SIGTSTP'),
		SIGSTOP: () => process.kill(pid, 'SIGSTOP'),
		'SIGSTOP to the group': () => process.kill(-pid, 'SIGSTOP'),
	};
	for (const [way, suspend] of Object.entries(ways)) {
		await suspend();
		await terminal.type(`Still here after ${way}?`);
		await terminal.sees(new RegExp(`^❯\\sStill here after ${way}\\?`, 'm'));
		await terminal.press('Enter');
		await app.model.received(`Still here after ${way}?`);
		expect(await app.session('checkout', 'idle')).toMatchObject({pid});
	}
});
