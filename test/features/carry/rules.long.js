import {join} from 'node:path';
import {expect, test} from 'vitest';
import {startApp} from '../../support/app.js';
import {addEndedSession} from '../../support/carry.js';
import {addFar} from '../../support/far.js';
import {firstLineMark} from '../../support/script.js';

test("a receiver on another machine cannot read what its source's own settings deny", async () => {
	const near = await startApp({host: 'tmux'});
	const far = await addFar(near);
	await near.commit('private.txt', 'the private text');
	const permissions = {deny: [`Read(/${near.project}/private.txt)`]};
	near.write(join(near.env.HOME, '.claude/settings.json'), JSON.stringify({permissions}));
	await addEndedSession(near, 'cart');
	const path = `${far.project}.worktrees/refunds/private.txt`;
	far.model.on(firstLineMark, {tool: 'Read', input: {file_path: path}});
	await near.json('fork', 'cart', '--worktree', 'refunds', '--machine', 'box', '--no-model', '--wait');
	const {result} = await far.model.received(request => request.result);
	expect(far.read(path)).toContain('the private text');
	expect(result).toMatch(/denied/);
});
