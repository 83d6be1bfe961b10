import {existsSync, mkdirSync} from 'node:fs';
import {join} from 'node:path';
import {execa} from 'execa';
import {checkout} from './world.js';

const cacheHome = process.env.XDG_CACHE_HOME ?? join(process.env.HOME ?? checkout, '.cache');

export const cacheFolder = name => join(cacheHome, 'forkline-tests', name);

/** Installs a program that is no dependency of this project, once, and returns its package's folder. */
export async function outsidePackage(name, version) {
	const prefix = cacheFolder(`${name.replace(/\W/g, '')}-${version}`);
	const folder = join(prefix, 'node_modules', name);
	mkdirSync(prefix, {recursive: true});
	if (!existsSync(folder))
		await execa('npm', ['install', '--prefix', prefix, '--ignore-scripts', `${name}@${version}`], {cwd: prefix});
	return folder;
}
