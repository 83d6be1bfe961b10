import {join} from 'node:path';
import * as z from 'zod/mini';
import {ForklineError} from '../../errors.js';
import {findExecutable} from '../../system/executable.js';
import {attempt, readJson, tryStat, writeWhole} from '../../system/files.js';
import {stateHome} from '../../system/home.js';
import {tmux} from './command.js';

/** The first release with `window-size latest`, and with `source-file` from standard input. */
const oldestTmux = '3.1';

/** OpenBSD's tmux has the system's number. Each of these is the first that has all of a tmux release. */
const openBsdReleases = {'3.1': '6.7', '3.2': '6.9'};

type Release = keyof typeof openBsdReleases;

function rank(version: string): number {
	const [, major, minor] = /(\d+)\.(\d+)/.exec(version) ?? [];
	return major ? Number(major) * 1000 + Number(minor) : Number.POSITIVE_INFINITY;
}

/** A version with no number, such as `master`, is taken to be new. `next-3.2` is on its way to 3.2. */
export function isAtLeast(version: string, release: Release): boolean {
	if (version.includes('openbsd')) return rank(version) >= rank(openBsdReleases[release]);
	return version.includes('next-') ? rank(version) > rank(release) : rank(version) >= rank(release);
}

const cacheSchema = z.object({file: z.string(), version: z.string()});

/** What `tmux -V` prints, if Forkline can work with that tmux. A passed check stands until the file changes. */
export async function checkVersion(): Promise<string> {
	const path = findExecutable('tmux') ?? 'tmux';
	const stat = tryStat(path);
	const file = `${path} ${stat?.size} ${stat?.ctimeMs}`;
	const cachePath = join(stateHome(), 'tmux-version.json');
	const cached = readJson(cachePath, cacheSchema);
	if (cached?.file === file) return cached.version;
	const version = await tmux(undefined, ['-V']);
	if (!isAtLeast(version, oldestTmux)) {
		throw new ForklineError(
			'tmux-unfit',
			`${version} is too old; Forkline needs tmux ${oldestTmux} or later`,
			'upgrade tmux, or set FORKLINE_HOST=background to do without it',
		);
	}
	attempt(() => writeWhole(cachePath, JSON.stringify({file, version})));
	return version;
}
