// Calls tmux, with commands as arguments or as a script in the language of tmux.conf.
import {homedir} from 'node:os';
import {delimiter, isAbsolute, join, resolve} from 'node:path';
import {ForklineError} from '../../errors.js';
import {findExecutable} from '../../system/executable.js';
import {type RunResult, run} from '../../system/run.js';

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
function tmuxEnvironment(): NodeJS.ProcessEnv {
	const kept = Object.entries(process.env).filter(([name]) => loginNames.test(name) || tmuxNames.test(name));
	const folders = (process.env.PATH ?? '').split(delimiter);
	const holdsTmux = (folder: string) => findExecutable(join(folder, 'tmux')) !== undefined;
	const path = folders.filter(folder => !isOfOneProject(folder) || holdsTmux(folder)).map(folder => resolve(folder));
	return {...Object.fromEntries(kept), PATH: path.join(delimiter)};
}

/** An argument is text, or a command of its own, as the branches of `if-shell` are. */
export type Command = (string | Command)[];

const toOctal = (character: string) => `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`;

/** Within double quotes, tmux would expand variables and `~`, and join lines. */
const quote = (text: string) => `"${text.replace(/[\u0000-\u001f"$\\~]/g, toOctal)}"`;

const writeCommand = (command: Command): string =>
	command.map(argument => (typeof argument === 'string' ? quote(argument) : `{ ${writeCommand(argument)} }`)).join(' ');

export const writeScript = (commands: Command[]) => commands.map(command => `${writeCommand(command)}\n`).join('');

/** tmux ends a command at any argument that ends in a semicolon, unless that is escaped. */
const escapeSemicolon = (argument: string) => argument.replace(/;$/, '\\;');

/** For an argument that tmux reads as a format. */
export const escapeFormat = (text: string) => text.replaceAll('#', '##');

type Call = {
	/** With none, it is the server that tmux itself would pick. */
	socket?: string;
	commands: string[][];
	/** Lines in the language of tmux.conf, which run after the commands. They are on no command line. */
	script?: string;
};

export function callTmux({socket, commands, script}: Call): Promise<RunResult> {
	const all = script ? [...commands, ['source-file', '-']] : commands;
	const sequence = all.flatMap(command => [';', ...command.map(escapeSemicolon)]).slice(1);
	// Without -u, tmux turns what is not ASCII into underscores under a C locale.
	const args = ['-u', ...(socket ? ['-S', socket] : []), ...sequence];
	const action = all.map(([name]) => name).join('; ');
	return run('tmux', args, {action, cwd: '/', env: tmuxEnvironment(), input: script, timeout: 20_000});
}

/** What tmux printed, for a caller that cannot go on after a failure. */
export function requireOutput(result: RunResult): string {
	if (result.ok) return result.value.replace(/\n$/, '');
	throw new ForklineError(
		'tmux-failed',
		`tmux failed: ${result.reason}`,
		'run `forkline doctor`, or set FORKLINE_HOST=background to do without tmux',
	);
}

export const tryTmux = (socket: string | undefined, ...commands: string[][]) => callTmux({socket, commands});

export const tmux = async (socket: string | undefined, ...commands: string[][]) =>
	requireOutput(await tryTmux(socket, ...commands));
