import {realpathSync} from 'node:fs';
import {basename, join} from 'node:path';
import {stripVTControlCharacters} from 'node:util';
import * as z from 'zod/mini';
import {launchEnvironment} from '../system/environment.js';
import {attempt, readJson, tryStat, writeWhole} from '../system/files.js';
import {stateHome} from '../system/home.js';
import {fail, type Result, run, succeed} from '../system/run.js';

export type Requirement = {
	/** The name of the program. */
	name: string;
	title: string;
	npmPackage: string;
	oldest: string;
	/** The line of `--version` that is the program's own. Its first group is the version. */
	versionLine: RegExp;
};

const rank = (version: string) => version.split('.').reduce((sum, part) => sum * 100_000 + Number(part), 0);

export const isOlder = (version: string, than: string) => rank(version) < rank(than);

export const bareVersionLine = /^v?(\d+\.\d+\.\d+)\S*$/;

/** A wrapper may print banners that hold versions of its own, so only a whole line counts. */
export function parseVersion(output: string, versionLine: RegExp): string | undefined {
	const lines = stripVTControlCharacters(output).split(/[\r\n]+/);
	const findLast = (pattern: RegExp) => lines.flatMap(line => pattern.exec(line.trim())?.[1] ?? []).at(-1);
	return findLast(versionLine) ?? findLast(bareVersionLine);
}

const smallestNativeBuild = 50_000_000;

/** A text that changes with the version. A wrapper or a shim has none, since its file stays when the version changes. */
function readFingerprint(path: string, {name, npmPackage}: Requirement): string | undefined {
	const file = attempt(() => realpathSync(path)) ?? path;
	const stat = tryStat(file);
	if (!stat) return undefined;
	const hasOwnName = basename(file).startsWith(name) || bareVersionLine.test(basename(file));
	const isNativeBuild = hasOwnName && stat.size >= smallestNativeBuild;
	const isInPackage = file.includes(`/node_modules/${npmPackage}`);
	return isNativeBuild || isInPackage ? `${file} ${stat.size} ${stat.ctimeMs}` : undefined;
}

const cacheSchema = z.object({file: z.string(), version: z.string()});

/** The program's version, or what it said in its place. A version that is new enough stands until the file changes. */
export async function readVersion(path: string, requirement: Requirement): Promise<Result<string>> {
	const file = readFingerprint(path, requirement);
	const cachePath = join(stateHome(), `${requirement.name}-version.json`);
	const cached = readJson(cachePath, cacheSchema);
	if (cached && cached.file === file) return succeed(cached.version);
	// It runs in the present folder, by which a version manager chooses the version.
	const result = await run(path, ['--version'], {action: '--version', env: launchEnvironment()});
	if (!result.ok) return fail(result.reason);
	const version = parseVersion(result.value, requirement.versionLine);
	if (!version) return fail(result.value.trim() || 'it printed nothing');
	const isWorthKeeping = file && !isOlder(version, requirement.oldest);
	if (isWorthKeeping) attempt(() => writeWhole(cachePath, JSON.stringify({file, version})));
	return succeed(version);
}

export const describeTooOld = ({title, oldest}: Requirement, version: string) =>
	`${title} ${version} is too old; Forkline needs ${oldest} or later`;
