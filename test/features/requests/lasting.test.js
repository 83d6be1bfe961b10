import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {pick} from '../../support/day-story.js';

test("`c` offers Claude's own way not to ask again, with its rule", async () => {
	const app = await startApp({host: 'tmux'});
	const run = {tool: 'Bash', input: {command: 'node --print 6+7'}};
	app.model.on('Work it out.', run, run, {text: 'It is 13.'});
	await app.json('new', '--name=cart', '--permission-mode=manual', 'Work it out.');
	const screen = await app.screen();
	await screen.sees('c answer');
	await screen.type('c');
	const page = await screen.sees('1-9 pick', /4.*don't ask again for Bash\(.*settings\.local\.json/);
	await pick(screen, 4);
	await screen.sees(/cart +done +It is 13/);
	expect(JSON.parse(app.read('.claude/settings.local.json')).permissions.allow).toEqual([
		/Bash\(.*\)/.exec(page.split('ask again')[1])[0],
	]);
});
