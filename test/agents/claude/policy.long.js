import {mkdirSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {hosts, startApp} from '../../support/app.js';

const mountScript = 'mount -t overlay overlay -o "lowerdir=$0:/etc" /etc && exec "$@"';

/** Runs each command in a mount namespace of its own, where /etc has these managed files. The machine's is untouched. */
function manage(app, files) {
	const layer = join(app.root, 'etc');
	mkdirSync(layer);
	for (const [name, values] of Object.entries(files))
		app.write(join(layer, 'claude-code', name), JSON.stringify(values));
	app.forkline = (args, options) =>
		app.run('unshare', ['-Urm', 'sh', '-c', mountScript, layer, process.execPath, app.cli, ...args], {
			reject: false,
			...options,
		});
}

const findPolicy = async app => (await app.json('doctor')).checks.find(({name}) => name === 'policy').detail;

test.each(hosts)('on %s, disableSideloadFlags is obeyed, and the installed plugin brings hooks back', async host => {
	const app = await startApp({host});
	manage(app, {'managed-settings.json': {disableSideloadFlags: true}});
	const named = expect.stringContaining('disableSideloadFlags in /etc/claude-code/managed-settings.json');
	expect((await app.json('new', '--name=bare')).start).toMatchObject({state: 'up', limits: [named]});
	expect(await findPolicy(app)).toEqual(named);
	await app.json('setup');
	expect((await app.json('new', '--name=whole')).start).toMatchObject({state: 'up', limits: []});
	await app.json('send', 'whole', 'use whole cents', '--wait');
	await app.model.received('use whole cents');
});

test.each(hosts)('on %s, allowManagedHooksOnly and managed-mcp.json are named', async host => {
	const app = await startApp({host});
	manage(app, {'managed-settings.json': {allowManagedHooksOnly: true}, 'managed-mcp.json': {mcpServers: {}}});
	const {start} = await app.json('new', '--name=checkout');
	expect(start).toMatchObject({state: 'up', limits: [expect.stringContaining('allowManagedHooksOnly')]});
	await app.session('checkout', 'idle');
	expect(await findPolicy(app)).toMatch(/allowManagedHooksOnly in .*managed-mcp\.json in/);
});

test('disableAgentView leaves tmux working, and is named in background mode', async () => {
	const app = await startApp({host: 'tmux'});
	const file = app.write(join(app.env.HOME, '.claude/settings.json'), '{"disableAgentView": true}');
	await app.start('checkout');
	await app.json('send', 'checkout', 'use whole cents', '--wait');
	const {hint} = await app.refusal('new', {env: {FORKLINE_HOST: 'background'}});
	expect(hint).toContain(`disableAgentView in ${file}`);
});
