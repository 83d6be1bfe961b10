// A run as Forkline keeps it: its outcome, and what it covers, so that a later green run can make up for a failed one.

import {isAbsolute, join, normalize} from 'node:path';
import {withoutColours} from '../../text/printable.js';
import {clip, collapseSpaces} from '../format.js';
import type {Shape, Target} from '../sidecar.js';
import {type Decision, type Examination, examineRun, type ReportedRun} from './outcome.js';
import {isHarmless} from './programs.js';
import {joinLines, readScript, type Step} from './shell.js';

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
const ownTask = /^(?:npm|make|just|task|rake|mise)\b/;

function coversFolder(green: Target, failed: Target): boolean {
	if (green.folder === failed.folder) return true;
	if (ownTask.test(green.runner) || green.paths.length > 0) return false;
	return green.folder === '.' ? !isAbsolute(failed.folder) : isUnder(failed.folder, green.folder);
}

/** `--ignore tests/slow` takes nothing away from a run of `tests/test_cart.py`. */
function leavesAlone(option: string, {paths}: Target): boolean {
	const excluded = /^--(?:ignore|deselect|exclude) (?:\.\/)?([^*]+?)\/?$/.exec(option)?.[1];
	return (
		excluded !== undefined &&
		paths.length > 0 &&
		!paths.some(path => isUnder(path, excluded) || isUnder(excluded, path))
	);
}

/** A task that mends what it can has also checked, and tests cannot pass unless their code builds. */
function standsFor(wider: string, other: string): boolean {
	const builds = /^(cargo|go|swift|dotnet) (?:test|build|clippy|vet) \1 (?:build|check)$/;
	const checksTypes = /^npm (?:type-?check|check[:-]types|tsc)$/.test(wider) && other === 'tsc';
	const plain = (runner: string) => runner.replace(/[:-]fix$/, '').replace(/^turbo /, 'npm ');
	return checksTypes || plain(wider) === plain(other) || builds.test(`${wider} ${other}`);
}

/** Whether one run checks all that another did: it is the same, or the same runner with less of a filter. */
export function covers(wider: Target, other: Target): boolean {
	if (!standsFor(wider.runner, other.runner) || !coversFolder(wider, other)) return false;
	if (!wider.narrowing.every(option => other.narrowing.includes(option) || leavesAlone(option, other))) return false;
	if (wider.paths.length === 0) return true;
	return other.paths.length > 0 && other.paths.every(path => wider.paths.some(parent => isUnder(path, parent)));
}

export type Run = Decision & {
	command: string;
	shape: Shape;
	/** Where it has not passed as a whole: those of its checks that are known to have. */
	passed?: Target[];
	/** The command as it was given, if that cannot be put on one line. */
	lines?: string;
};

const longestCommand = 2000;
const mostSteps = 10;

export const spellCommand = (command: string) => collapseSpaces(clip(joinLines(command) ?? command, longestCommand));

export const spellStep = ({words}: Step) => collapseSpaces(clip(words.join(' '), longestCommand));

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
	!inlineScript.test(runner) &&
	!/^npm (?:i|install|ci|add|view|(?:un)?publish|login|whoami|dev|start|serve|)$/.test(runner);

/** How npm, pnpm, Yarn, Bun, mise and task announce the command that a task runs. */
const banner = /^(?:(?:task: )?\[[\w:-]+\] (?:\$ )?|[>$] )(?!\S+@\S+ )([^\n]{1,300})$/gm;

function listAnnounced(output: string, folder: string): Target[] {
	const commands = [...withoutColours(output.slice(0, 2000)).matchAll(banner)].slice(0, 5);
	const steps = commands.flatMap(([, command = '']) => readScript(command)?.proven ?? []);
	return steps.filter(({purpose}) => purpose === 'check').map(step => findTarget(step, folder));
}

const wholeTask =
	/^(?:(?:npm|make|just|task|mise|turbo) (?:tests?|check|ci|verify)(?::(?:all|ci|run))?|(?:run[-_])?tests?\.sh)$/;

/** What a run checks. A task that has passed also stands for the commands that it announced, or whose summary it printed. */
function listTargets({subjects, signs, decision}: Examination, output = '', cwd?: string): Target[] {
	const checks = subjects.filter(({purpose}) => purpose === 'check' || purpose === 'other');
	const targets = checks.slice(0, mostSteps).map(step => findTarget(step, cwd));
	const task = targets.findLast(({runner}) => ownTask.test(runner) || wholeTask.test(runner));
	if (decision.outcome !== 'passed' || !task) return targets;
	const isOneFolder = targets.every(({folder}) => folder === task.folder);
	const announced = isOneFolder ? listAnnounced(output, task.folder) : [];
	const whole = targets.find(({runner}) => wholeTask.test(runner));
	const runners = new Set(signs?.successes.flatMap(({runner}) => runner ?? []));
	const unannounced = [...runners].filter(runner => !announced.some(each => each.runner === runner));
	return [...targets, ...announced, ...(whole ? unannounced.map(runner => ({...whole, runner})) : [])];
}

const writesOnlyScratch = ({files, runner, args}: Step) =>
	[...files, ...(runner === 'tee' ? args : [])].every(file => /^\/(?:dev|tmp)\/|\.log$|^-/.test(file));

/** The check never began, since its folder or its task does not exist. */
const falseStart =
	/\bcd:(?:\d+:)? .*no such file or directory|Missing script: |No rule to make target \S+\s+Stop|Script not found|command not found|go\.mod file not found|cannot find main module|does not contain (?:main module|package)|directory not found|could not find `Cargo\.toml`|file or directory not found|Could not (?:read package\.json|find Package\.swift)/i;

export function describeRun(reported: ReportedRun, cwd?: string): Run {
	const examination = examineRun(reported);
	const {decision, script, subjects} = examination;
	const isAllProven = decision.outcome === 'passed' && reported.outcome === 'passed';
	const proven = isAllProven && script ? script.proven.filter(step => !step.isFilter && step.purpose !== 'plain') : [];
	const shape: Shape = {
		kind: findKind(examination),
		isRepeatable: script?.steps.every(step => isHarmless(step) && writesOnlyScratch(step)) ?? false,
		programs: [...new Set([...subjects, ...proven])].slice(0, mostSteps).map(spellStep),
		targets: listTargets(examination, reported.output, cwd),
	};
	const isFalseStart = decision.outcome === 'failed' && falseStart.test(reported.output?.slice(0, 500) ?? '');
	const isProven = (step: Step) => step.purpose === 'check' && script?.proven.includes(step);
	const passed = reported.outcome === 'passed' && decision.outcome === 'hidden' ? subjects.filter(isProven) : [];
	const isManyLines = joinLines(reported.command) === undefined;
	return {
		command: spellCommand(reported.command),
		shape,
		passed: passed.length > 0 ? passed.map(step => findTarget(step, cwd)) : undefined,
		lines: isManyLines ? clip(reported.command, longestCommand) : undefined,
		...decision,
		...(isFalseStart && {checksOutcome: 'unfinished'}),
	};
}

/** How the checks in a run ended, whatever became of its other steps. */
export const checksOutcome = (run: Decision) => run.checksOutcome ?? run.outcome;

/** What a run shows to be in order. */
export const listPassed = (run: Run) => (checksOutcome(run) === 'passed' ? run.shape.targets : (run.passed ?? []));
