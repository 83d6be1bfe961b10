import {test} from 'vitest';
import {useSkillsInSandbox} from '../support/sandbox.js';

test('the skills work in the sandbox on the background host', async () => {
	await useSkillsInSandbox({host: 'background'});
});

test('a sandboxed command that can write to the store ends no session', async () => {
	await useSkillsInSandbox({host: 'tmux', storeInProject: true});
});
