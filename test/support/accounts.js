import {join} from 'node:path';
import {onTestFinished} from 'vitest';
import {startModel} from './model.js';
import {scriptTheJob} from './script.js';

/** A second account in a world: its own config folder and model server, and `env` for a shell that selects it. */
export async function addAccount(app, name = 'work') {
	const model = await startModel();
	scriptTheJob(model);
	const home = join(app.env.HOME, `claude-${name}`);
	app.write(join(home, '.claude.json'), app.read(join(app.env.HOME, '.claude.json')));
	const env = {CLAUDE_CONFIG_DIR: home, ANTHROPIC_BASE_URL: model.url};
	onTestFinished(async () => {
		await app.run('claude', ['daemon', 'stop', '--any'], {env, reject: false});
		model.close();
	});
	return {model, home, env};
}

/** The files under the world's home and temporary folder that hold some text. */
export async function findOnDisk(app, text) {
	const search = ['-rlF', '--', text, app.env.HOME, app.env.TMPDIR];
	return (await app.run('grep', search, {reject: false})).stdout;
}
