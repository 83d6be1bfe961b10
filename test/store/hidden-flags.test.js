import fc from 'fast-check';
import {expect, test} from 'vitest';
import {dropFlags, hideFlags, maskFlags, revealFlags, scrubFlags} from '../../source/store/hidden-flags.js';
import {openProject} from '../../source/store/project.js';
import {scratchFolder} from '../support/scratch.js';

test.each([
	['--settings={"env":{"PLUM":"correcthorse"}}'],
	['--settings {"env":{"PLUM":"correcthorse"}}'],
	['--mcp-config', 'servers.json', '{"mcpServers":{"a":{"args":["correcthorse"]}}}'],
	['--plugin-url=https://example.com/correcthorse/plugin.zip'],
	['--append-system-prompt', '- The password is correcthorse'],
	['--append-system-prompt', 'Sign in with correcthorse77'],
	['--allowedTools=Bash(curl -H "Authorization: correcthorse" *)'],
	['-c', 'model_providers.own.bearer="correcthorse"'],
	['--api-key', 'correcthorse'],
	['env', 'PLUM=correcthorse', 'codex'],
])('%s is neither shown nor recorded, and is given back whole', (...flags) => {
	const recorded = hideFlags(openProject(scratchFolder()), flags);
	expect(JSON.stringify([maskFlags(flags), recorded])).not.toContain('correcthorse');
	expect(maskFlags(recorded)).toEqual(maskFlags(flags));
	expect(revealFlags(recorded)).toEqual(flags);
});

test('names, paths and plain words are shown', () => {
	const flags = [
		...['--model', 'claude-opus-4-6[1m]', '--permission-mode=acceptEdits', '--add-dir', '/tmp/a1b2c3d4', '../api2024'],
		...['--allowedTools=Bash(git log *),Read(//srv/app2024/**)', '--settings', 'team2024.json', '--verbose'],
		...['--append-system-prompt', 'Answer in French.', '{prompt}'],
	];
	expect(maskFlags(flags)).toEqual(flags);
});

test('any flags come back as they were, however often they are hidden', () => {
	const project = openProject(scratchFolder());
	const word = fc.oneof(fc.string(), fc.constantFrom('--settings', '--model', '--token=a', '--key', '--x={"a":1}'));
	fc.assert(
		fc.property(fc.array(word, {maxLength: 4}), flags => {
			const recorded = hideFlags(project, flags);
			expect(hideFlags(project, recorded)).toEqual(recorded);
			expect(hideFlags(project, flags)).toEqual(recorded);
			expect(revealFlags(recorded)).toEqual(flags);
		}),
		{numRuns: 40},
	);
});

test("an agent's complaint loses the parts of a secret value, and keeps its own words", () => {
	const flags = hideFlags(openProject(scratchFolder()), [
		'--mcp-config={"mcpServers":{"url":"https://a/?k=plum7788"}}',
	]);
	expect(scrubFlags('mcpServers: cannot reach a/?k=plum7788', flags)).toBe('mcpServers: cannot reach a/?k=[hidden]');
});

test('a value that nothing names is deleted, and a session is not started without it', () => {
	const project = openProject(scratchFolder());
	const [kept, dropped] = hideFlags(project, ['--settings={"a":1}', '--settings={"a":2}']);
	dropFlags(project, [kept, dropped], [kept]);
	expect(revealFlags([kept])).toEqual(['--settings={"a":1}']);
	expect(() => revealFlags([dropped])).toThrow('is lost');
});
