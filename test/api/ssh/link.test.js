import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {startFar} from '../../support/far.js';

test('a machine is added through a real sshd, though its login shell prints text', async () => {
	const near = await startApp({host: 'tmux'});
	const far = await startFar(near);
	const {machines} = await near.json('machine', 'add', 'box', 'box', '--path', far.project);
	expect(machines).toMatchObject([{name: 'box', destination: 'box', path: far.project}]);
});
