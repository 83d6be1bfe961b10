// A run as Forkline keeps it: its outcome, and what the command was for.
import {clip, collapseSpaces} from '../write/spelling.js';
import {type Decision, type Examination, examineRun, type ReportedRun} from './outcome.js';
import {isHarmless} from './programs.js';
import type {Shape, Target} from './shape.js';
import type {Step} from './shell.js';
import {findTarget} from './targets.js';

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
