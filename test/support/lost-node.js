import {constants, copyFileSync, mkdirSync, rmSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {expect} from 'vitest';
import {startApp} from './app.js';
import {callIn, firstLineMark, forklineTool, scriptTheJob} from './script.js';

/** A copy of Node where a version manager would keep it. */
export function installNodeVersion(app, version) {
	const node = join(app.root, 'node versions', version, 'bin/node');
	mkdirSync(dirname(node), {recursive: true});
	copyFileSync(process.execPath, node, constants.COPYFILE_FICLONE);
	return node;
}

/** The story of a session whose Node is uninstalled. From then on, no command is run that could mend anything. */
export async function outliveNode(host) {
	const app = await startApp({host});
	const node = installNodeVersion(app, 'v20.1.0');
	const allowed = '--claude-arg=--allowedTools=Bash,mcp__plugin_forkline_forkline__fork_session';
	const env = {PATH: `${dirname(node)}:${app.env.PATH}`};
	await app.run(node, [app.cli, 'new', '--name=checkout', '--permission-mode=manual', allowed, 'Begin.'], {env});
	await app.model.received('Begin.');
	await app.session('checkout', 'idle');
	expect(await callIn(app, 'checkout', forklineTool('list_sessions'))).toContain('checkout');
	const terminal = await app.attach('checkout');

	rmSync(join(app.root, 'node versions'), {recursive: true});
	app.model.on(
		'Go on.',
		{tool: 'Bash', input: {command: 'forkline send self "Still here."'}},
		forklineTool('fork_session', {goal: 'add refunds'}),
		{text: 'Forked it.'},
	);
	// The scribe and the receiver are shown the same prompt, and must not act on it.
	scriptTheJob(app.model);
	await terminal.say('Go on.');
	await app.model.received('] Still here.');
	await app.model.received(firstLineMark);
	expect(await terminal.text()).not.toContain('hook error');
	await app.session('add-refunds', 'idle');
	expect(await callIn(app, 'add-refunds', forklineTool('list_sessions'))).toContain('checkout');
}
