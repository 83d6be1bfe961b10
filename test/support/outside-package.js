import {existsSync, mkdirSync, mkdtempSync, renameSync, rmSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {execa} from 'execa';
import {checkout} from './world.js';

const cacheHome = process.env.XDG_CACHE_HOME ?? join(process.env.HOME ?? checkout, '.cache');

export const cacheFolder = name => join(cacheHome, 'forkline-tests', name);

/** Installs a program that is no dependency of this project, once, and returns its package's folder. */
export async function outsidePackage(name, version) {
	const prefix = cacheFolder(`${name.replace(/\W/g, '')}-${version}`);
	const folder = join(prefix, 'node_modules', name);
	if (existsSync(folder)) return folder;
	// It gets its name only once it is whole, so that an install that was cut off is never taken for one.
	mkdirSync(dirname(prefix), {recursive: true});
	const draft = mkdtempSync(`${prefix}-`);
	await execa('npm', ['install', '--prefix', draft, '--ignore-scripts', `${name}@${version}`], {cwd: draft});
	rmSync(prefix, {recursive: true, force: true});
	renameSync(draft, prefix);
	return folder;
}

export const fetchGemini = () => outsidePackage('@google/gemini-cli', '0.72.0');
