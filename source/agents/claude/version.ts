import {join} from 'node:path';
import * as z from 'zod/mini';
import {ForklineError} from '../../errors.js';
import {attempt, readJson, tryStat, writeWhole} from '../../system/files.js';
import {stateHome} from '../../system/home.js';
import {runClaude} from './cli.js';
import {claudePath} from './executable.js';

/** The first release whose `SessionStart` hook tells a `/branch` from a resume. */
export const oldestClaude = '2.1.214';

const cacheSchema = z.object({file: z.string(), version: z.string()});

const rank = (version: string) => version.split('.').reduce((sum, part) => sum * 100_000 + Number(part), 0);

/** Claude Code's version, if Forkline can work with it. A passed check stands until the file changes. */
export async function checkVersion(): Promise<string> {
	const path = claudePath();
	const file = `${path} ${tryStat(path)?.size} ${tryStat(path)?.ctimeMs}`;
	const cachePath = join(stateHome(), 'claude-version.json');
	const cached = readJson(cachePath, cacheSchema);
	if (cached?.file === file) return cached.version;
	const result = await runClaude(['--version']);
	const version = result.ok ? /\d+\.\d+\.\d+/.exec(result.value)?.[0] : undefined;
	if (!version) {
		const said = result.ok ? result.value.trim() || 'it printed nothing' : result.reason;
		const cause = `${path} did not give its version: ${said}`;
		throw new ForklineError('claude-broken', cause, 'install Claude Code again, or set FORKLINE_CLAUDE to its path');
	}
	if (rank(version) < rank(oldestClaude)) {
		const cause = `Claude Code ${version} is too old; Forkline needs ${oldestClaude} or later`;
		throw new ForklineError('claude-too-old', cause, 'run `claude update`');
	}
	attempt(() => writeWhole(cachePath, JSON.stringify({file, version})));
	return version;
}
