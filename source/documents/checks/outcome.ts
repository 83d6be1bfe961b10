// The one place that decides how a run ended: by its exit status, or by its output where that status is another program's.

import type {Outcome} from '../../agents/transcript.js';
import {attempt} from '../../system/files.js';
import {withoutColours} from '../../text/printable.js';
import {readSigns, type Signs, type Success} from './output-signs.js';
import {classifyProgram} from './programs.js';
import {readScript, type Script, type StatusEcho, type Step, statusVariable} from './shell.js';

const escapePattern = (text: string) => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');

/** The exit code that an `echo` revealed, with 1 for any failure; nothing if the output does not show it clearly. */
function readEchoedStatus(echo: StatusEcho, all: StatusEcho[], output: string): number | undefined {
	const text = echo.text.replaceAll('\\n', '').trim();
	const isTelling = echo.tells === 'status' || !statusVariable.test(text);
	if (!isTelling || text === '' || text.length > 200) return undefined;
	const pattern = text.split(statusVariable).map(escapePattern).join(String.raw`(\d+)`);
	const lines = [...output.matchAll(new RegExp(String.raw`^[ \t]*${pattern}[ \t\r]*$`, 'gm'))];
	const alike = all.filter(other => other.text === echo.text);
	if (lines.length !== alike.length) return undefined;
	if (echo.tells === 'status') return Number(lines[alike.indexOf(echo)]?.[1]);
	return echo.tells === 'success' ? 0 : 1;
}

/** Which of the steps an `echo` shows to have succeeded, and the exit code if it shows one to have failed. */
function readStatusEchoes({statusEchoes}: Script, steps: Step[], output: string) {
	const echoed: {proven: Step[]; failure?: {exitCode?: number}} = {proven: []};
	for (const echo of statusEchoes.slice(-20)) {
		const {proven, suspects} = echo.of;
		if (!steps.some(step => suspects.includes(step))) continue;
		const code = readEchoedStatus(echo, statusEchoes, output);
		if (code === 0) echoed.proven.push(...proven);
		const blamesOnlyThem = suspects.every(step => steps.includes(step) || step.purpose === 'plain');
		if (code && blamesOnlyThem) echoed.failure = {exitCode: echo.tells === 'status' ? code : undefined};
	}
	return echoed;
}

const printsFiles = /^(?:cat|bat|head|tail|[ef]?grep|rg|sed|g?awk|git (?:log|show|diff|grep))$/;

const listLogs = ({files, filters}: Step) => [
	...files,
	...filters.flatMap(filter => (filter.runner === 'tee' ? filter.args : filter.files)),
];

const readsLog = (reader: Step, step: Step) => listLogs(step).some(log => reader.args.includes(log));

/** The steps that print files which this command did not write. What they print may only quote a success or a failure. */
function listQuoters({steps}: Script): Step[] {
	const printers = steps.filter(step => step.purpose === 'read' && !step.isFilter && printsFiles.test(step.runner));
	return printers.filter(printer => printer.files.length === 0 && !steps.some(step => readsLog(printer, step)));
}

/** How much of a step's output is shown: `all`, its `end`, `some` lines that were picked, or only its `start`. */
type View = 'all' | 'end' | 'some' | 'start';

function findView(step: Step, {steps}: Script, lineCount: number): View {
	const readers = steps.filter(reader => reader.purpose === 'read' && !reader.isFilter && readsLog(reader, step));
	const filters = [...step.filters, ...readers.flatMap(reader => [reader, ...reader.filters])];
	const views = filters.map(({runner, args}): View => {
		if (runner === 'tee' || runner === 'cat') return 'all';
		if (runner === 'tail') return 'end';
		if (runner !== 'head') return 'some';
		// Blank lines at the end are lost on the way, so the output must be well short of the limit.
		const limit = args.includes('-c') ? 0 : Number(/\d+/.exec(args.join(' '))?.[0] ?? 10);
		return lineCount < limit - 3 ? 'all' : 'start';
	});
	return (['start', 'some', 'end'] as const).find(view => views.includes(view)) ?? 'all';
}

/** Whether a check's summary may have been cut off. An error in what is left may be the noise of a passing test. */
function mayLackSummary(steps: Step[], script: Script, output: string): boolean {
	const lineCount = output.split('\n').length;
	const views = steps.filter(({purpose}) => purpose === 'check').map(step => findView(step, script, lineCount));
	return views.some(view => view === 'start' || view === 'some');
}

/** What the command's own `echo` prints is no program's verdict. */
function withoutEchoes({steps}: Script, output: string): string {
	const echoes = steps.filter(({runner}) => runner === 'echo');
	if (echoes.length === 0) return output;
	const echoed = new Set(echoes.map(({args}) => args.join(' ').trim()));
	return output
		.split('\n')
		.filter(line => !echoed.has(line.trim()))
		.join('\n');
}

/** Programs that print nothing when they pass, and always print when they fail. */
const quietRunner = /^(?:tsc|tsgo|vue-tsc|eslint|go (?:vet|build)|gcc|g\+\+|clang|javac|flake8|shellcheck|py_compile)$/;
/** What an agent puts in the place of an empty output. */
const placeholder = /^\((?:\w+ completed with )?no (?:output|content)\)$/i;
const scriptBanner = /^[>$] /;

/** These announce a task, and end with a line of their own whenever it fails. npm does not. */
const wouldSayFailure = ({words: [name = '']}: Step, lines: string[]) =>
	/^(?:pnpm|bun|mise)$/.test(name) && lines.some(line => /^(?:> \S+@\S* |(?:\[[\w:-]+\] )?\$ )/.test(line));

function isSilentPass(step: Step, view: View, lines: string[]): boolean {
	const printed = lines.map(line => line.trim()).filter(line => line !== '' && !placeholder.test(line));
	const isUncut = view === 'all' || view === 'end';
	const isShown = step.filters.length > 0 && listLogs(step).length === 0;
	if (!isUncut || !isShown || step.hasTimeout) return false;
	if (wouldSayFailure(step, printed)) return true;
	if (!printed.every(line => scriptBanner.test(line))) return false;
	const script = printed.at(-1)?.slice(2);
	if (script === undefined) return quietRunner.test(step.runner);
	return !/[;|&]/.test(script) && quietRunner.test(classifyProgram(script.split(' ')).runner);
}

/** Whether each search that a step's output went through would have passed this line on. */
function letsThrough({filters}: Step, line: string): boolean {
	const searches = filters.filter(({runner}) => !/^(?:tail|tee|cat|sort|uniq)$/.test(runner));
	const holds = ({runner, args}: Step) => {
		const [pattern = '', ...others] = args.filter(word => !/^-|^\d+$/.test(word));
		const isInverted = args.some(word => /^-[a-zA-Z]*v/.test(word));
		const flags = args.some(word => /^-[a-zA-Z]*i/.test(word)) ? 'i' : '';
		const expression = attempt(() => new RegExp([pattern, ...others].join('|').replaceAll('\\|', '|'), flags));
		return /grep$|^rg$/.test(runner) && expression !== undefined && expression.test(line) !== isInverted;
	};
	return searches.length > 0 && searches.every(holds);
}

function speaksFor({extent, opposite}: Success, step: Step, view: View): boolean {
	if (view === 'start') return false;
	if (extent === 'whole') return true;
	// A run that was cut short may have printed the success of its first parts.
	if (step.hasTimeout) return false;
	if (extent === 'part') return view !== 'some' || !opposite || letsThrough(step, opposite);
	const builds = /build|check|clippy|compile|webpack/.test(step.runner) && !step.args.includes('test');
	return builds && (view !== 'some' || letsThrough(step, 'error: ** BUILD FAILED **') || step.runner === 'xcodebuild');
}

/** Whether the output shows the success of each of these steps. It must have no sign of failure. */
function showsSuccess(steps: Step[], script: Script, output: string, signs: Signs): boolean {
	const lines = withoutColours(output).split('\n');
	// One run may print a whole sign and several parts, so parts count only where there is no whole one.
	const whole = signs.successes.filter(({extent}) => extent === 'whole');
	const builds = signs.successes.filter(({extent}) => extent === 'build');
	const part = signs.successes.find(({extent}) => extent === 'part');
	const unused = [...builds, ...(whole.length > 0 || !part ? whole : [part])];
	for (const step of steps) {
		const view = findView(step, script, lines.length);
		if (steps.length === 1 && isSilentPass(step, view, lines)) return true;
		const index = unused.findIndex(success => speaksFor(success, step, view));
		if (index < 0) return false;
		unused.splice(index, 1);
	}
	return true;
}

/** A run as the shell reported it. */
export type ReportedRun = {command: string; outcome: Outcome; exitCode?: number; output?: string};

/** `hidden`: the exit status was another program's, and the output does not settle it. `empty`: it found no test to run. */
export type RunOutcome = Outcome | 'hidden' | 'empty';

export type Decision = {
	outcome: RunOutcome;
	/** Only where it is the code of the steps that matter. */
	exitCode?: number;
	/** How its checks ended, where the command failed for another reason, as `npm test && git push` may. */
	checksOutcome?: RunOutcome;
};

/** A decision with what it was made from. */
export type Examination = {decision: Decision; script?: Script; subjects: Step[]; signs?: Signs};

/** How many characters are read from the end of an output. Less is needed where the exit status is known. */
const readEnd = {known: 2000, hidden: 64_000};

/** The steps that a command is run for: its checks, or else what does work, or else what reads. */
export function findSubjects({steps}: Script): Step[] {
	const heads = steps.filter(step => !step.isFilter || step.purpose === 'check');
	for (const purposes of [['check'], ['other', 'change'], ['read']]) {
		const subjects = heads.filter(({purpose}) => purposes.includes(purpose));
		if (subjects.length > 0) return subjects;
	}
	return heads.slice(-1);
}

const runsProgram = ({purpose}: Step) => purpose === 'check' || purpose === 'other';

/** A task or a script of the project's, which may run a check whatever it is called. */
const isOwnScript = ({purpose, runner}: Step) =>
	purpose === 'other' &&
	/^(?:npm (?!i$|install|ci$|add|view|publish)\S|make|just|task|mise)|\.(?:sh|[cm]?[jt]s|py)$/.test(runner);

function settleByOutput(script: Script, hidden: Step[], whole: string): Pick<Examination, 'decision' | 'signs'> {
	const output = withoutColours(whole.slice(-readEnd.hidden));
	const echoed = readStatusEchoes(script, hidden, output);
	// What a reading command prints is not its own outcome.
	const printsOwn = hidden.some(({purpose, runner}) => purpose !== 'read' && purpose !== 'plain' && runner !== 'gh');
	const signs = printsOwn ? readSigns(withoutEchoes(script, output)) : undefined;
	const decide = (outcome: RunOutcome, exitCode?: number) => ({decision: {outcome, exitCode}, signs});
	if (echoed.failure) return decide('failed', echoed.failure.exitCode);
	const unproven = hidden.filter(step => !echoed.proven.includes(step));
	if (unproven.length === 0) return decide(signs?.endsFailed && hidden.some(runsProgram) ? 'failed' : 'passed');
	if (!signs) return decide('hidden');

	const quoters = listQuoters(script);
	if (signs.failed && unproven.some(runsProgram)) return decide('failed');
	if (signs.failed || signs.endsInTrouble) {
		const isOwnEnd = quoters.length === 0 && !mayLackSummary(unproven, script, output);
		return decide(signs.endsInTrouble && isOwnEnd ? 'failed' : 'hidden');
	}
	const lastRun = Math.max(...unproven.map(step => script.steps.indexOf(step)));
	const mayBeQuoted = quoters.some(step => script.steps.indexOf(step) > lastRun && !step.runner.startsWith('git'));
	const isSettled = !mayBeQuoted && unproven.every(runsProgram) && showsSuccess(unproven, script, output, signs);
	return decide(isSettled ? 'passed' : 'hidden');
}

function examineSuccess(script: Script, subjects: Step[], run: ReportedRun): Pick<Examination, 'decision' | 'signs'> {
	const {output = '', exitCode} = run;
	const hidden = subjects.filter(step => !script.proven.includes(step) && step.purpose !== 'plain');
	if (hidden.length > 0) return settleByOutput(script, hidden, output);
	if (!subjects.some(runsProgram)) return {decision: {outcome: 'passed', exitCode}};
	// A script may swallow the status of the runner inside it.
	const signs = readSigns(output.slice(-readEnd.known));
	const isCheck = subjects.some(step => step.purpose === 'check' || isOwnScript(step));
	const isSwallowed = isCheck && signs.endsFailed && listQuoters(script).length === 0;
	return {decision: isSwallowed ? {outcome: 'failed'} : {outcome: 'passed', exitCode}, signs};
}

/** The exit code of a program whose reader, such as `head`, stopped reading. */
const brokenPipe = 141;

function examineFailure(script: Script, subjects: Step[], run: ReportedRun): Pick<Examination, 'decision' | 'signs'> {
	const {output = '', exitCode} = run;
	const failed: Decision = {outcome: 'failed', exitCode};
	if (!subjects.some(runsProgram)) return {decision: failed};
	const isInnocent = ({purpose, runner}: Step) => purpose === 'plain' || /^(?:tail|tee|cat|head)$/.test(runner);
	const others = script.suspects.filter(step => !subjects.includes(step));
	const isSuspected = subjects.some(step => script.suspects.includes(step));
	const isCutOff = exitCode === brokenPipe && others.some(({isFilter}) => isFilter);
	if (isSuspected && others.every(isInnocent) && !isCutOff)
		return {decision: failed, signs: readSigns(output.slice(-readEnd.known))};

	const {decision, signs} = settleByOutput(script, subjects, output);
	if (decision.outcome === 'failed') return {decision: isSuspected ? failed : decision, signs};
	// A search that finds nothing in a check's output exits with 1, and that says nothing of the check.
	const isSearch = (step: Step) => /grep$|^rg$/.test(step.runner) && !listQuoters(script).includes(step);
	if (isCutOff || (others.some(isSearch) && (exitCode ?? 1) === 1)) return {decision, signs};
	const isCleared = decision.outcome === 'passed' || !isSuspected;
	return {decision: isCleared ? {...failed, checksOutcome: decision.outcome} : failed, signs};
}

function ranNoTests(script: Script, [step]: Step[], output: string): boolean {
	const isWhole = step && findView(step, script, output.split('\n').length) === 'all';
	// The last parts of these runners often have no test, whatever the first ones had.
	const hasParts = /^test result: |\[no tests? /m.test(output);
	return Boolean(isWhole || !hasParts) && readSigns(output).ranNoTests;
}

function examine(run: ReportedRun): Examination {
	const {command, outcome, exitCode, output = ''} = run;
	const script = readScript(command);
	const subjects = script ? findSubjects(script) : [];
	if (outcome === 'unfinished') return {decision: {outcome, exitCode}, script, subjects};
	if (script) {
		const examineEnd = outcome === 'passed' ? examineSuccess : examineFailure;
		const {decision, signs} = examineEnd(script, subjects, run);
		const isEmpty =
			decision.outcome !== 'failed' &&
			signs?.ranNoTests &&
			subjects.length === 1 &&
			ranNoTests(script, subjects, output);
		return {script, subjects, signs, decision: isEmpty ? {outcome: 'empty'} : decision};
	}
	if (outcome === 'failed') return {decision: {outcome, exitCode}, subjects};
	const signs = readSigns(output.slice(-readEnd.hidden));
	return {decision: {outcome: signs.failed ? 'failed' : 'hidden'}, subjects, signs};
}

/** The conversation and the record ask about the same event, one after the other. */
let latest: {run: ReportedRun; examination: Examination} | undefined;

export function examineRun(run: ReportedRun): Examination {
	if (latest?.run !== run) latest = {run, examination: examine(run)};
	return latest.examination;
}

export const decideOutcome = (run: ReportedRun): Decision => examineRun(run).decision;
