// Builds the first release from git's history, so it needs a full clone and the package registry.
import {join} from 'node:path';
import {execa} from 'execa';
import {expect, test} from 'vitest';
import {hosts, startApp} from '../support/app.js';
import {scratchFolder} from '../support/scratch.js';
import {callIn, forklineTool} from '../support/script.js';
import {checkout} from '../support/world.js';

const release = '8ebb6d8';

async function buildRelease() {
	const folder = scratchFolder();
	await execa('git', ['archive', release], {cwd: checkout}).pipe('tar', ['-x', '-C', folder]);
	await execa('npm', ['ci'], {cwd: folder});
	return join(folder, 'dist/cli.js');
}

test('a session that the release started goes on under this build', async () => {
	const releasedCli = await buildRelease();
	for (const host of hosts) {
		const app = await startApp({host});
		const currentCli = app.cli;
		app.cli = releasedCli;
		await app.start('checkout');

		app.cli = currentCli;
		const {message} = await app.json('send', 'checkout', 'use whole cents', '--wait');
		expect(message.state).toBe('delivered');
		await app.model.received('use whole cents');
		const {handoff} = await app.json('fork', 'checkout', '--goal', 'add refunds', '--wait');
		expect(handoff.state).toBe('consumed');

		// Its MCP server is still the release's, and reads what this build has stored.
		expect(await callIn(app, 'checkout', forklineTool('list_sessions'))).toContain('add-refunds');
		app.cli = releasedCli;
		const {checks} = await app.json('doctor');
		expect(checks.find(({name}) => name === 'store').status).toBe('ok');
	}
});
