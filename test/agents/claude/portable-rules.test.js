import {execFileSync} from 'node:child_process';
import {mkdirSync, writeFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {expect, test} from 'vitest';
import {read, tighten} from '../../../source/agents/claude/permissions.js';
import {useEnvironment} from '../../support/far-api.js';
import {scratchFolder} from '../../support/scratch.js';

/** A home folder with a repository, which the process then takes for its own. */
function useMachine(name, makeFiles = () => ({})) {
	const home = scratchFolder();
	const project = join(home, name);
	useEnvironment({HOME: home, PATH: process.env.PATH});
	execFileSync('git', ['init', '-q', project]);
	for (const [file, values] of Object.entries(makeFiles({home, project}))) {
		mkdirSync(dirname(join(home, file)), {recursive: true});
		writeFileSync(join(home, file), JSON.stringify(values));
	}
	return {home, project};
}

test("the rules of a source's flags and settings files hold for the same places on another machine", () => {
	const near = useMachine('shop', ({home, project}) => ({
		'.claude/settings.json': {permissions: {deny: [`Read(/${home}/.aws/**)`, 'Edit(/hooks/**)']}, env: {KEY: 'k'}},
		'shop/.claude/settings.local.json': {
			permissions: {allow: ['Bash'], deny: ['Read(.env)', 'Read(/keys/**)'], ask: [`Edit(/${project}/db/**)`]},
		},
	}));
	const limit = read({cwd: near.project, args: [`--disallowedTools=WebFetch,Read(/${near.project}/a b.txt)`]});
	expect(JSON.stringify(limit)).not.toMatch(/KEY|Bash/);

	const far = useMachine('store');
	const own = {env: {OWN: '1'}, permissions: {allow: ['Edit'], deny: ['WebSearch']}};
	const {flags} = tighten(['--settings', JSON.stringify(own)], limit, far.project);
	expect(flags.filter(flag => flag === '--settings')).toHaveLength(1);
	expect(JSON.parse(flags.at(-1))).toEqual({
		env: own.env,
		permissions: {
			allow: ['Edit'],
			ask: expect.arrayContaining([`Edit(/${far.project}/db/**)`]),
			deny: expect.arrayContaining([
				...['WebSearch', 'Read(.env)', 'Read(~/.aws/**)', 'Edit(~/.claude/hooks/**)'],
				...[`Read(/${far.project}/keys/**)`, `Read(/${far.project}/a b.txt)`],
			]),
		},
	});
});

test('a source with no rules adds no flag', () => {
	const {project} = useMachine('shop');
	expect(tighten([], read({cwd: project, args: []}), project).flags).toEqual([]);
});
