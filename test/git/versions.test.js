import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {afterEach, expect, test, vi} from 'vitest';
import {checkGh, checkGit} from '../../source/features/doctor/machine-checks.js';
import {askForge} from '../../source/git/github.js';
import {readStatus} from '../../source/git/status.js';
import {describeIfTooOld} from '../../source/git/versions.js';
import {makeRepository} from './repository.js';

afterEach(() => vi.unstubAllEnvs());

test('versions are compared by number', () => {
	const isOld = version => describeIfTooOld('git', `git version ${version}`) !== undefined;
	expect(['1.99.0', '2.9.5', '2.30.9'].filter(isOld)).toHaveLength(3);
	expect(['2.31.0', '2.39.3 (Apple Git-146)', '2.100.0', '3.0.0', 'unknown'].filter(isOld)).toEqual([]);
});

test('a git or gh that is too old is named as the cause, and by doctor', async () => {
	const {home, top} = makeRepository();
	function install(name, version, complaint) {
		const script = `#!/bin/sh\ncase "$1" in *version) echo "${name} version ${version}"; exit;; esac\necho "${complaint}" >&2; exit 129\n`;
		writeFileSync(join(home, name), script, {mode: 0o755});
	}
	install('git', '2.17.1', 'error: unknown option no-renames');
	install('gh', '2.0.0', 'unknown flag: --head');
	vi.stubEnv('PATH', home);
	await expect(readStatus(top)).rejects.toThrow('git 2.17.1 is too old; Forkline needs 2.31.0 or later');
	expect((await askForge(top, 'work')).unavailable).toBe('gh 2.0.0 is too old; Forkline needs 2.14.0 or later');
	expect([await checkGit(), await checkGh()]).toMatchObject([{status: 'problem'}, {status: 'warning'}]);
});
