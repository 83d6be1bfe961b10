import {test} from 'vitest';
import {useSkillsInSandbox} from '../support/sandbox.js';

test('the skills work in the sandbox on the background host', async () => {
	await useSkillsInSandbox({host: 'background'});
});

test('a store inside the project is closed to a sandboxed command too, which ends no session', async () => {
	await useSkillsInSandbox({host: 'tmux', storeInProject: true});
});
