import {symlinkSync} from 'node:fs';
import {join} from 'node:path';
import {startCodexModel} from './codex-model.js';
import {eventually} from './eventually.js';
import {outsidePackage} from './outside-package.js';

export {escalatedCall, patchCall, shellCall, usageLimit} from './codex-model.js';

export const fetchCodex = () => outsidePackage('@openai/codex', '0.177.3');

/** Codex's input line. A dialog's choices have a number after the mark. */
export const codexPrompt = /^› (?!\d\.)/m;

/** Submits a line. Codex takes quick keys for a paste, and an Enter after them for a line break, unless a paste is marked. */
export async function say(terminal, line) {
	await terminal.paste(line);
	await terminal.sees(line);
	await terminal.press('Enter');
}

/** Trusts Forkline's hooks, or answers with other keys. Codex draws the dialog first, and then throws away the keys that wait. */
export async function answerHookReview(terminal, keys = ['Up', 'Enter']) {
	await terminal.sees('Hooks need review');
	await terminal.pressUntil('End', /› 3\. Continue/);
	await terminal.press(...keys);
	await terminal.loses('Hooks need review');
}

/** Waits until the session with this name passes a test. */
export const row = (world, name, test) =>
	eventually(
		async () => (await world.sessions()).find(each => each.name === name && test(each)),
		async () => `${name} with ${test} in ${JSON.stringify(await world.sessions())}`,
	);

function makeConfig(world, model, {trusted, settings, tables}) {
	return [
		'model = "gpt-5.5"',
		'model_provider = "scripted"',
		'check_for_update_on_startup = false',
		'analytics.enabled = false',
		'features.plugins = false',
		// Without this, a dialog offers a newer model.
		'notice.model_migrations = {"gpt-5.5" = "gpt-6-sol"}',
		...settings,
		'[model_providers.scripted]',
		'name = "scripted"',
		`base_url = "${model.url}"`,
		'request_max_retries = 0',
		'stream_max_retries = 0',
		...(trusted ? [`[projects.${JSON.stringify(world.project)}]`, 'trust_level = "trusted"'] : []),
		...tables,
		'',
	].join('\n');
}

/**
 * Puts the real Codex on a world's PATH, with a scripted model of its own. That server is also the proxy, and takes no
 * tunnel, so Codex reaches nothing else. `settings` and `tables` are more lines for the top and the end of config.toml.
 */
export async function addCodex(world, {trusted = true, settings = [], tables = [], home} = {}) {
	const folder = await fetchCodex();
	const model = await startCodexModel();
	const codexHome = home ?? join(world.env.HOME, '.codex');
	symlinkSync(join(folder, 'bin/codex.js'), join(world.root, 'bin', 'codex'));
	Object.assign(world.env, {HTTPS_PROXY: model.url, NO_PROXY: '127.0.0.1'});
	const configPath = world.write(join(codexHome, 'config.toml'), makeConfig(world, model, {trusted, settings, tables}));
	const {close} = world;
	world.close = () => close().finally(() => model.close());

	return {
		model,
		home: codexHome,
		configPath,
		/** Runs Codex itself, as in `codex.run(['exec', 'Say hello.'])`. */
		run: (args, options) => world.run(join(world.root, 'bin', 'codex'), args, options),
		/** Answers the dialog that Codex shows until Forkline's hooks are trusted. Returns the attached terminal. */
		async trustHooks(session) {
			const terminal = await world.attach(session, 'Hooks need review');
			await answerHookReview(terminal);
			return terminal;
		},
	};
}
