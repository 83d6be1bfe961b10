import {once} from 'node:events';
import {symlinkSync} from 'node:fs';
import {createServer} from 'node:http';
import {join} from 'node:path';
import {text} from 'node:stream/consumers';
import {expect, onTestFinished, test} from 'vitest';
import {startApp} from '../support/app.js';
import {eventually} from '../support/eventually.js';
import {outsidePackage} from '../support/outside-package.js';
import {firstLineMark, sampleDocument} from '../support/script.js';

/** The real program, with a loopback server in place of its model and as its proxy. The server notes and refuses. */
async function withAgent(name, folder, entry) {
	const app = await startApp({host: 'tmux'});
	const bodies = [];
	const server = createServer(async (request, response) => {
		bodies.push(await text(request));
		response.writeHead(400).end('{}');
	}).listen(0, '127.0.0.1');
	await once(server, 'listening');
	onTestFinished(() => server.close().closeAllConnections());
	const url = `http://127.0.0.1:${server.address().port}`;
	Object.assign(app.env, {HTTPS_PROXY: url, NO_PROXY: '127.0.0.1'});
	symlinkSync(join(await folder, entry), join(app.root, 'bin', name));
	const {handoff} = await app.json('handoff', 'write', sampleDocument);
	return {
		app,
		url,
		handoff,
		gotFirstLines: count => eventually(() => bodies.filter(body => body.includes(firstLineMark)).length >= count),
	};
}

test('Codex takes the first line, and gives a receipt once the user has trusted the hook', {
	timeout: 600_000,
}, async () => {
	const {app, url, handoff, gotFirstLines} = await withAgent(
		'codex',
		outsidePackage('@openai/codex', '0.177.3'),
		'bin/codex.js',
	);
	const config = [
		'model = "scripted"',
		'model_provider = "scripted"',
		'check_for_update_on_startup = false',
		'analytics.enabled = false',
	];
	app.write(
		join(app.env.HOME, '.codex/config.toml'),
		[
			...config,
			'[model_providers.scripted]',
			'name = "scripted"',
			`base_url = "${url}"`,
			`[projects."${app.project}"]`,
			'trust_level = "trusted"',
		].join('\n'),
	);
	const {session} = await app.json('open', handoff.id, '--agent', 'codex');
	const terminal = await app.attach(session.id, 'Hooks need review');
	expect(await app.handoffs()).toMatchObject([{state: 'ready', unconfirmed: true}]);
	await terminal.press('Down');
	await terminal.sees(/› 2\. Trust/);
	await terminal.press('Enter');
	await app.handoff(handoff.id, 'consumed');
	await gotFirstLines(1);
	const again = await app.json('open', handoff.id, '--agent', 'codex', '--wait', '--timeout', '30');
	expect(Object.keys(again.handoff.receipts)).toHaveLength(2);
});

test('Gemini takes the first line, and gives a receipt only with the extension', {timeout: 600_000}, async () => {
	const {app, url, handoff, gotFirstLines} = await withAgent(
		'gemini',
		outsidePackage('@google/gemini-cli', '0.72.0'),
		'bundle/gemini.js',
	);
	Object.assign(app.env, {GEMINI_API_KEY: 'dummy', GOOGLE_GEMINI_BASE_URL: url});
	const settings = {
		security: {auth: {selectedType: 'gemini-api-key'}, folderTrust: {enabled: false}},
		general: {enableAutoUpdate: false, enableAutoUpdateNotification: false},
		privacy: {usageStatisticsEnabled: false},
	};
	app.write(join(app.env.HOME, '.gemini/settings.json'), JSON.stringify(settings));
	const {session} = await app.json('open', handoff.id, '--agent', 'gemini');
	await gotFirstLines(1);
	expect(await app.handoffs()).toMatchObject([{state: 'ready', unconfirmed: true}]);
	await app.json('stop', session.id);
	await app.json('setup', '--gemini');
	expect((await app.json('retry', handoff.id, '--wait', '--timeout', '30')).handoff.state).toBe('consumed');
});
