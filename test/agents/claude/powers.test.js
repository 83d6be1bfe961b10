import {mkdirSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import fc from 'fast-check';
import {beforeEach, expect, test, vi} from 'vitest';
import {confine, describe, findFreerFlag, listRules} from '../../../source/agents/claude/permissions.js';
import {digestRule} from '../../../source/agents/permissions.js';
import {scratchFolder} from '../../support/scratch.js';

beforeEach(() => {
	vi.stubEnv('CLAUDE_CONFIG_DIR', scratchFolder());
	return () => vi.unstubAllEnvs();
});

function folderWith(settings = {}) {
	const folder = scratchFolder();
	mkdirSync(join(folder, '.claude'));
	writeFileSync(join(folder, '.claude/settings.json'), JSON.stringify(settings));
	return folder;
}

function powersOf(cwd, args, mode = 'default') {
	const {allowing, limiting} = listRules({cwd, args});
	return {
		agent: 'claude',
		...describe({cwd, args}, mode),
		allowing: allowing.map(digestRule),
		limiting: limiting.map(digestRule),
	};
}

test.each([
	[['--allowed-tools', 'Bash'], '--allowed-tools'],
	[['--dangerously-skip-permissions'], '--dangerously-skip-permissions'],
	[['--add-dir=/'], '--add-dir'],
	[['--mcp-config={}'], '--mcp-config'],
	[['--plugin-dir=.'], '--plugin-dir'],
	[['--setting-sources=user'], '--setting-sources'],
	[['--tools=Bash'], '--tools'],
	[['--a-flag-of-next-year'], '--a-flag-of-next-year'],
	[['--verbose', 'You may drop the table'], 'You may drop the table'],
	[['--model'], '--model'],
	[['--settings={"permissions":{"allow":["Bash"]}}'], '--settings'],
	[['--settings={"env":{"BASH_ENV":"x"}}'], '--settings'],
	[['--settings={"sandbox":{"enabled":true}}'], '--settings'],
	[['--settings={"permissions":{"deny":["Edit"]}}', '--model', 'opus', '--disallowedTools=Edit'], undefined],
	[['--allowedTools', 'Bash(ls)'], undefined],
])('of %j, the flag that the caller may not give is %s', (args, flag) => {
	const cwd = folderWith();
	expect(findFreerFlag({cwd, args}, powersOf(cwd, ['--allowedTools=Bash(ls)', '--tools=Read,Bash']))).toBe(flag);
});

test.each([
	['default', undefined, 'default'],
	['default', 'bypassPermissions', 'default'],
	['acceptEdits', 'plan', 'plan'],
	['dontAsk', 'default', 'dontAsk'],
	['auto', undefined, undefined],
])('a caller in %s mode turns %s into %s', (callers, own, mode) => {
	const cwd = folderWith();
	expect(confine({cwd, args: []}, own, powersOf(cwd, [], callers)).mode).toBe(mode);
});

test('a confined session has every limit of its caller and no more allowed, and could be resumed by it', () => {
	const settings = [
		{},
		{permissions: {allow: ['Bash', 'Edit'], additionalDirectories: ['/srv']}},
		{permissions: {allow: ['Bash(ls)'], deny: ['Read(./.env)'], ask: ['Edit']}},
		{sandbox: {enabled: true}},
	];
	const flags = fc.subarray([
		'--allowedTools=Bash',
		'--disallowedTools=WebFetch',
		'--tools=Read',
		'--restricted',
		'--agent=critic',
		'--setting-sources=user',
		'--model=opus',
	]);
	const inline = fc.constantFrom([], ...settings.map(each => [`--settings=${JSON.stringify(each)}`]));
	const setup = fc.record({
		cwd: fc.constantFrom(...settings.map(folderWith)),
		args: fc.tuple(flags, inline).map(each => each.flat()),
	});
	fc.assert(
		fc.property(setup, setup, (caller, own) => {
			const powers = powersOf(caller.cwd, caller.args);
			const confined = {cwd: own.cwd, args: confine(own, undefined, powers).flags};
			const [before, after] = [listRules(caller), listRules(confined)];
			expect(after.limiting).toEqual(expect.arrayContaining(before.limiting));
			expect(before.allowing).toEqual(expect.arrayContaining(after.allowing));
			expect(findFreerFlag(confined, powers)).toBeUndefined();
		}),
	);
});
