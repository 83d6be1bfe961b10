// How the screen opens: on one project or on all, and whether it offers `setup`.
import {homedir} from 'node:os';
import {join} from 'node:path';
import {isInRepository} from '../../git/checkout.js';
import {type Project, readMarker} from '../../store/project.js';
import {attempt, tryStat, writeWhole} from '../../system/files.js';
import {stateHome} from '../../system/home.js';

/** A folder outside git is a project once it has sessions. The home folder never opens as one. */
export function isOutsideProjects({root, store}: Project): boolean {
	const isHome = tryStat(root)?.ino === tryStat(homedir())?.ino;
	return isHome || (!isInRepository(root) && !readMarker(store));
}

/** It is true only once, and never after `setup`. */
export function takeSetupOffer(): boolean {
	const offered = join(stateHome(), 'setup-offered');
	if (tryStat(offered) || tryStat(join(stateHome(), 'marketplace'))) return false;
	attempt(() => writeWhole(offered, ''));
	return true;
}
