import {existsSync, rmSync, symlinkSync} from 'node:fs';
import {join} from 'node:path';
import {expect, onTestFinished} from 'vitest';
import {oldestClaude} from '../../source/agents/claude/cli.js';
import {filesUnder} from './files.js';
import {outsidePackage} from './outside-package.js';
import {makeWorld} from './world.js';

export const hosts = ['tmux', 'background'];

/** What a failure leaves to go by once its world is gone: the agents' screens, the journal, and the last requests. */
async function describeWorld(world) {
	const tmux = async (...args) => (await world.run('tmux', ['-u', ...args], {reject: false, cwd: world.root})).stdout;
	const panes = (await tmux('list-panes', '-a', '-F', '#{pane_id}'))?.match(/%\d+/g) ?? [];
	const screens = await Promise.all(panes.slice(-3).map(pane => tmux('capture-pane', '-p', '-t', pane)));
	const journals = existsSync(world.state)
		? filesUnder(world.state).filter(path => path.endsWith('journal.jsonl'))
		: [];
	return [
		...screens.map(screen => screen.replace(/\n+/g, '\n')),
		...journals.flatMap(path => world.read(path).split('\n').slice(-15)).map(line => line.slice(0, 300)),
		...world.model.requests.slice(-4).map(({last}) => `The model got: ${JSON.stringify(last.slice(-200))}`),
	].join('\n');
}

/** A world that lasts as long as the current test. */
export async function startApp(options) {
	const world = await makeWorld(options);
	onTestFinished(async ({task}) => {
		if (task.result.state === 'fail') console.error(await describeWorld(world).catch(String));
		await world.close();
	});
	return world;
}

/** The oldest Claude Code that Forkline works with. It loads no mod. */
export async function startOldestApp(host) {
	const folder = await outsidePackage(`@anthropic-ai/claude-code-${process.platform}-${process.arch}`, oldestClaude);
	const app = await startApp({host});
	const link = join(app.root, 'bin/claude');
	rmSync(link);
	symlinkSync(join(folder, 'claude'), link);
	expect((await app.run('claude', ['--version'])).stdout).toContain(oldestClaude);
	return app;
}
