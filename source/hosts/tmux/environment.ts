import {homedir} from 'node:os';
import {delimiter, isAbsolute, join, resolve} from 'node:path';
import {findExecutable} from '../../system/executable.js';

/** What every login of this user has. */
const loginNames =
	/^(HOME|USER|LOGNAME|SHELL|TZ|TMPDIR|EDITOR|VISUAL|LANG|LANGUAGE|LOCALE_ARCHIVE|LC_(ALL|CTYPE|COLLATE|MESSAGES|MONETARY|NUMERIC|TIME)|TERMINFO(_DIRS)?|XDG_(\w+_(HOME|DIRS)|RUNTIME_DIR)|DBUS_SESSION_BUS_ADDRESS)$/;

/** How tmux finds its server, and the pane that asks. */
const tmuxNames = /^TMUX(_PANE|_TMPDIR)?$/;

/** The folders that a shell puts on PATH for one project: an activated environment, or the project's own programs. */
function isOfOneProject(folder: string): boolean {
	const {VIRTUAL_ENV, CONDA_PREFIX, PWD} = process.env;
	const isUnder = (path: string, parent: string) => `${path}/`.startsWith(`${parent}/`);
	const isInProject = PWD && PWD !== '/' && !isUnder(homedir(), PWD);
	const owners = [VIRTUAL_ENV, CONDA_PREFIX, isInProject ? PWD : undefined];
	return !isAbsolute(folder) || folder.includes('/node_modules/') || owners.some(each => each && isUnder(folder, each));
}

/** A server keeps the environment of the call that started it, and gives it to the user's later sessions. */
export function tmuxEnvironment(): NodeJS.ProcessEnv {
	const kept = Object.entries(process.env).filter(([name]) => loginNames.test(name) || tmuxNames.test(name));
	const folders = (process.env.PATH ?? '').split(delimiter);
	const holdsTmux = (folder: string) => findExecutable(join(folder, 'tmux')) !== undefined;
	const path = folders.filter(folder => !isOfOneProject(folder) || holdsTmux(folder)).map(folder => resolve(folder));
	return {...Object.fromEntries(kept), PATH: path.join(delimiter)};
}
