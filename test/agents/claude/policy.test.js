import {mkdirSync, mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {dirname, join} from 'node:path';
import {expect, onTestFinished, test, vi} from 'vitest';
import {listRestrictions} from '../../../source/agents/claude/policy.js';

const user = 'home/settings.json';
const project = 'shop/.claude/settings.json';
const local = 'shop/.claude/settings.local.json';
const managed = 'etc/managed-settings.json';
const part = 'etc/managed-settings.d/10-hooks.json';
const off = {disableAllHooks: true};
const on = {disableAllHooks: false};
const enabledPlugins = {'forkline@forkline': true};

test.each([
	[{[user]: off}, [], `disableAllHooks in /${user}`],
	[{[user]: off, [project]: on}, [], undefined],
	[{[project]: on, [local]: off}, [], `disableAllHooks in /${local}`],
	[{[local]: on}, ['--settings', JSON.stringify(off)], 'disableAllHooks in the --settings flag'],
	[{[project]: off}, ['--setting-sources=user'], undefined],
	[{[managed]: on, [part]: off}, ['--settings', JSON.stringify(on)], `disableAllHooks in /${part}`],
	[{[user]: {allowManagedHooksOnly: true, disableSideloadFlags: true}}, [], undefined],
	[{[managed]: {allowManagedHooksOnly: true}, [user]: {enabledPlugins}}, [], `allowManagedHooksOnly in /${managed}`],
	[{[managed]: {allowManagedHooksOnly: true, enabledPlugins}}, [], undefined],
	[{[managed]: {disableSideloadFlags: true}, [user]: {enabledPlugins}}, [], undefined],
	[{[user]: {env: {CLAUDE_CODE_DISABLE_AGENT_VIEW: '1'}}}, [], `CLAUDE_CODE_DISABLE_AGENT_VIEW in /${user}`],
	[{'etc/managed-mcp.json': {}}, [], 'managed-mcp.json in /etc'],
])('the setting that decides is named with its place: %j %j', (files, args, expected) => {
	const root = mkdtempSync(join(tmpdir(), 'policy-'));
	onTestFinished(() => {
		vi.unstubAllEnvs();
		rmSync(root, {recursive: true});
	});
	vi.stubEnv('CLAUDE_CONFIG_DIR', join(root, 'home'));
	for (const name of ['SAFE_MODE', 'SIMPLE', 'DISABLE_AGENT_VIEW']) vi.stubEnv(`CLAUDE_CODE_${name}`, '0');
	for (const [path, values] of Object.entries(files)) {
		mkdirSync(dirname(join(root, path)), {recursive: true});
		writeFileSync(join(root, path), JSON.stringify(values));
	}
	const found = listRestrictions({cwd: join(root, 'shop'), args}, join(root, 'etc'));
	expect(found.map(({cause}) => cause.replace(root, ''))).toEqual(expected ? [expect.stringContaining(expected)] : []);
});
