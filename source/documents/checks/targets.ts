// What a check covers, so that a later green run can be known to make up for a failed one.
import {isAbsolute, join, normalize} from 'node:path';
import {clip} from '../write/spelling.js';
import type {Target} from './shape.js';
import type {Step} from './shell.js';

const narrowingOption =
	/^(?:-[kmtgpFw]|-pl|--?run|--(?:grep|filter|testNamePattern|testPathPatterns?|test-name-pattern|tests?|bin|package|project|workspace|ignore|deselect|exclude|shard|select|config))$/;
const narrowingFlag = /^(?:--(?:lib|doc|lf|last-failed|changed|onlyChanged|no-run|dry-run)|-short|-Dtest|-DskipTests)$/;
const folderOption = /^(?:-C|--(?:prefix|cwd|dir|directory))$/;
/** Options whose value does not bear on what is checked. */
const otherOption =
	/^(?:-[njo]|--?(?:reporter|test-reporter|timeout|count|tb|maxfail|workers|maxWorkers|format|pretty|max-warnings|color|D|W))$/;
const everything = /^(?:run|check|clean|--|\.\/?|\.\/\.\.\.)$/;
const mostArguments = 30;

/** An agent's shell keeps its folder, and `cwd` may be from before or after the command's own `cd`. */
function findFolder(folder: string, cwd = '.'): string {
	if (isAbsolute(folder)) return folder;
	return cwd.endsWith(`/${folder.replace(/\/$/, '')}`) ? cwd : join(cwd, folder);
}

export function findTarget({runner, args, folder}: Step, cwd?: string): Target {
	const target: Target = {runner: clip(runner, 200), folder: findFolder(folder, cwd), paths: [], narrowing: []};
	const rest = args.slice(0, mostArguments).map(word => clip(word, 200));
	for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
		const [name = '', joined] = word.split(/=(.*)/s);
		const takeValue = () => joined ?? (rest[0]?.startsWith('-') ? '' : (rest.shift() ?? ''));
		if (narrowingOption.test(name)) target.narrowing.push(`${name} ${takeValue()}`);
		else if (narrowingFlag.test(name)) target.narrowing.push(word);
		else if (folderOption.test(name)) target.folder = findFolder(takeValue(), target.folder);
		else if (otherOption.test(name)) takeValue();
		else if (!word.startsWith('-') && !everything.test(word))
			target.paths.push(word.replace(/^\.\/|\/(\.\.\.)?$/g, ''));
	}
	return {...target, folder: normalize(target.folder).replace(/(?<=.)\/$/, '')};
}

const isUnder = (path: string, parent: string) =>
	path === parent || path.startsWith(`${parent}/`) || path.startsWith(`${parent}::`);

/** What a task of the project's own does depends on its folder, while a runner searches the folders below it. */
const ownTask = /^(?:npm|make|just|task|rake)\b/;

function coversFolder(green: Target, failed: Target): boolean {
	if (green.folder === failed.folder) return true;
	if (ownTask.test(green.runner) || green.paths.length > 0) return false;
	return green.folder === '.' ? !isAbsolute(failed.folder) : isUnder(failed.folder, green.folder);
}

/** Whether one run checks all that another did: it is the same, or the same runner with less of a filter. */
export function covers(wider: Target, other: Target): boolean {
	if (wider.runner !== other.runner || !coversFolder(wider, other)) return false;
	if (!wider.narrowing.every(option => other.narrowing.includes(option))) return false;
	if (wider.paths.length === 0) return true;
	return other.paths.length > 0 && other.paths.every(path => wider.paths.some(parent => isUnder(path, parent)));
}
