import {test} from 'vitest';
import {useSkillsInSandbox} from '../support/sandbox.js';

test('with the Bash sandbox on, every skill works, and a command changes nothing', async () => {
	await useSkillsInSandbox({host: 'tmux'});
});
