import {execa} from 'execa';
import {afterEach, expect, test, vi} from 'vitest';
import {askForge} from '../../source/git/github.js';
import {checkRun, startForge} from '../support/forge.js';
import {makeRepository} from './repository.js';

afterEach(() => vi.unstubAllEnvs());

const hundredPassed = Array.from({length: 100}, (_, index) => checkRun('SUCCESS', {name: `part ${index}`})).flat();
const status = state => ({__typename: 'StatusContext', context: 'deploy', state});

const cases = [
	['a rerun passed', [checkRun('FAILURE'), checkRun('SUCCESS', {minute: 5})], 'passed'],
	['a rerun failed', [checkRun('FAILURE', {minute: 5}), checkRun('SUCCESS')], 'failed'],
	['a later run passed', [checkRun('CANCELLED'), checkRun('SUCCESS', {run: 2, minute: 5})], 'passed'],
	['another workflow passed', [checkRun('FAILURE'), checkRun('SUCCESS', {workflow: 'Docs', minute: 5})], 'failed'],
	['check 101 failed', [hundredPassed, checkRun('FAILURE')], 'failed'],
	['check 101 runs', [hundredPassed, checkRun()], 'pending'],
	['cancelled', [checkRun('CANCELLED')], 'failed'],
	['skipped', [checkRun('SKIPPED'), checkRun('NEUTRAL', {name: 'lint'})], 'passed'],
	['stale', [checkRun('STALE')], 'pending'],
	['a status is expected', [checkRun('SUCCESS'), status('EXPECTED')], 'pending'],
];

test('checks have the outcome that `gh pr checks` prints', async () => {
	const {top, git, commit} = makeRepository();
	commit('a.js');
	const env = {PATH: process.env.PATH};
	const forge = await startForge({git, env});
	for (const [name, value] of Object.entries({...env, NO_PROXY: '', no_proxy: ''})) vi.stubEnv(name, value);
	for (const [name, checks, expected] of cases) {
		forge.pulls = [{number: 7, state: 'OPEN', headRefName: 'work', checks: checks.flat()}];
		const [answer, {stdout}] = await Promise.all([
			askForge(top, 'work'),
			execa('gh', ['pr', 'checks', '7'], {cwd: top, reject: false}),
		]);
		const printed = ['fail', 'pending', 'pass', 'skipping'].find(word => stdout.includes(`\t${word}\t`));
		const byGh = {fail: 'failed', pending: 'pending', pass: 'passed', skipping: 'passed'}[printed];
		expect([name, answer.pr.checks, answer.unavailable, byGh]).toEqual([name, expected, undefined, expected]);
		expect(answer.pr.failing).toEqual(expected === 'failed' ? ['unit'] : []);
	}
});

test('with no gh, the reason is the same for an issue as for a branch', async () => {
	const {home, top} = makeRepository();
	vi.stubEnv('PATH', home);
	expect((await askForge(top, undefined, '12')).unavailable).toBe('gh is not installed');
});
