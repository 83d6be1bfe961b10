// Simulates macOS: Forkline sees no /proc, and Claude Code keeps its OAuth token from its commands.
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {findOnDisk} from '../../support/accounts.js';
import {startAskingAgent} from '../../support/agent-shell.js';
import {startApp} from '../../support/app.js';
import {checkout} from '../../support/world.js';

const token = 'oauth-token-of-the-test';

/** It shows no process's variables, as macOS does for a protected program. */
const hidingPs = `const cp = require('node:child_process'); const real = cp.spawnSync;
cp.spawnSync = (program, args, options) => real(program, program === 'ps' ? args.map(word => (word === 'eww' ? 'ww' : word)) : args, options);
require('node:module').syncBuiltinESMExports();`;

async function forkSelf(host, {psHides}) {
	const app = await startApp({host});
	const preloads = [
		join(checkout, 'test/support/no-proc.cjs'),
		...(psHides ? [app.write(join(app.root, 'ps.cjs'), hidingPs)] : []),
	];
	Object.assign(app.env, {
		NODE_OPTIONS: preloads.map(path => `--require ${path}`).join(' '),
		FORKLINE_DEBUG: join(app.env.HOME, 'debug.log'),
		ANTHROPIC_AUTH_TOKEN: undefined,
		CLAUDE_CODE_OAUTH_TOKEN: token,
	});
	const asAgent = await startAskingAgent(app, 'job');
	const printed = await asAgent('forkline fork self --name=next --wait --json');
	expect(app.read(app.env.FORKLINE_DEBUG)).toContain('"program":"ps"');
	expect(await findOnDisk(app, token)).toBe('');
	return {app, ...JSON.parse(printed)};
}

test.each([
	['tmux', false],
	['background', false],
	['tmux', true],
])('on %s, a session on an OAuth token forks itself (ps hides variables: %s)', async (host, psHides) => {
	expect(await forkSelf(host, {psHides})).toMatchObject({handoff: {state: 'consumed'}, session: {name: 'next'}});
});

test('where nothing shows the token, the hint works', async () => {
	const {app, error} = await forkSelf('background', {psHides: true});
	const [, id] = /run `forkline fork (\w+)` in a terminal where CLAUDE_CODE_OAUTH_TOKEN is set/.exec(error.hint);
	expect((await app.json('fork', id, '--wait')).handoff.state).toBe('consumed');
});
