import {rmSync, symlinkSync} from 'node:fs';
import {join} from 'node:path';
import {expect, onTestFinished} from 'vitest';
import {oldestClaude} from '../../source/agents/claude/cli.js';
import {outsidePackage} from './outside-package.js';
import {makeWorld} from './world.js';

export const hosts = ['tmux', 'background'];

/** A world that lasts as long as the current test. */
export async function startApp(options) {
	const world = await makeWorld(options);
	onTestFinished(() => world.close());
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
