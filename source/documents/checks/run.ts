// A run as Forkline keeps it: its outcome, and what it covers, so that a later green run can make up for a failed one.
import {isAbsolute, join, normalize} from 'node:path';
import {clip, collapseSpaces} from '../format.js';
import type {Shape, Target} from '../sidecar.js';
import {type Decision, type Examination, examineRun, type ReportedRun} from './outcome.js';
import {isHarmless} from './programs.js';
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

function findTarget({runner, args, folder}: Step, cwd?: string): Target {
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

export type Run = Decision & {command: string; shape: Shape};

const longestCommand = 2000;
const mostSteps = 10;

export const spellCommand = (command: string) => collapseSpaces(clip(command, longestCommand));

export const spellStep = ({words}: Step) => spellCommand(words.join(' '));

const inlineScript = /^(?:python[\d.]*|node|ruby|php|perl|tsx|curl|gh)$/;

function findKind({subjects, signs}: Examination): string {
	if (subjects.some(({purpose}) => purpose === 'check')) return 'check';
	// A script of any name is a check if it prints what a test runner does.
	const printsVerdict = signs && (signs.failed || signs.successes.length > 0);
	if (printsVerdict && subjects.some(step => step.purpose === 'other' && isScript(step))) return 'check';
	return subjects.every(({purpose}) => purpose === 'read' || purpose === 'plain') && subjects.length > 0
		? 'read'
		: 'work';
}

const isScript = ({runner}: Step) =>
	!inlineScript.test(runner) && !/^npm (?:i|install|ci|add|view|publish|)$/.test(runner);

function listTargets({subjects, signs, decision}: Examination, cwd?: string): Target[] {
	const checks = subjects.filter(({purpose}) => purpose === 'check' || purpose === 'other');
	const targets = checks.slice(0, mostSteps).map(step => findTarget(step, cwd));
	const [only] = targets;
	const isGreenTask = decision.outcome === 'passed' && targets.length === 1;
	if (!isGreenTask || !only || !/^(?:npm|make|just|task) (?:test|check|ci|verify)$/.test(only.runner)) return targets;
	// The output of a task such as `npm test` shows which runner it stands for.
	const runners = new Set(signs?.successes.flatMap(({runner}) => runner ?? []));
	return [only, ...[...runners].map(runner => ({...only, runner}))];
}

const writesOnlyScratch = ({files, runner, args}: Step) =>
	[...files, ...(runner === 'tee' ? args : [])].every(file => /^\/(?:dev|tmp)\/|\.log$|^-/.test(file));

/** The check never began, since its folder or its task does not exist. */
const falseStart = /\bcd:(?:\d+:)? .*no such file or directory|Missing script: |No rule to make target \S+\s+Stop/i;

export function describeRun(reported: ReportedRun, cwd?: string): Run {
	const examination = examineRun(reported);
	const {decision, script, subjects} = examination;
	const isAllProven = decision.outcome === 'passed' && reported.outcome === 'passed';
	const proven = isAllProven && script ? script.proven.filter(step => !step.isFilter && step.purpose !== 'plain') : [];
	const shape: Shape = {
		kind: findKind(examination),
		isRepeatable: script?.steps.every(step => isHarmless(step) && writesOnlyScratch(step)) ?? false,
		programs: [...new Set([...subjects, ...proven])].slice(0, mostSteps).map(spellStep),
		targets: listTargets(examination, cwd),
	};
	const isFalseStart = decision.outcome === 'failed' && falseStart.test(reported.output?.slice(0, 500) ?? '');
	return {
		command: spellCommand(reported.command),
		shape,
		...decision,
		...(isFalseStart && {checksOutcome: 'unfinished'}),
	};
}

/** How the checks in a run ended, whatever became of its other steps. */
export const checksOutcome = (run: Decision) => run.checksOutcome ?? run.outcome;
