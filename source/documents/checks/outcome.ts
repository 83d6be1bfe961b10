// The one place that decides how a run ended: for the record, the conversation and claims.
import type {Outcome} from '../../agents/transcript.js';
import {withoutColours} from '../../text/printable.js';
import {hearWitnesses, listQuoters, mayLackSummary, showsSuccess, withoutEchoes} from './hidden-status.js';
import {readSigns, type Signs} from './output-signs.js';
import {readScript, type Script, type Step} from './shell.js';

/** A run as the shell reported it. */
export type ReportedRun = {command: string; outcome: Outcome; exitCode?: number; output?: string};

/** `hidden` means that the exit status was another program's, and that the output does not settle it. */
export type RunOutcome = Outcome | 'hidden';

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

function settleByOutput(script: Script, hidden: Step[], whole: string): Pick<Examination, 'decision' | 'signs'> {
	const output = withoutColours(whole.slice(-readEnd.hidden));
	const heard = hearWitnesses(script, hidden, output);
	// What a reading command prints is not its own outcome.
	const printsOwn = hidden.some(({purpose, runner}) => purpose !== 'read' && purpose !== 'plain' && runner !== 'gh');
	const signs = printsOwn ? readSigns(withoutEchoes(script, output)) : undefined;
	const decide = (outcome: RunOutcome, exitCode?: number) => ({decision: {outcome, exitCode}, signs});
	if (heard.failure) return decide('failed', heard.failure.exitCode);
	const unproven = hidden.filter(step => !heard.proven.includes(step));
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
	const isCheck = subjects.some(({purpose}) => purpose === 'check');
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

function examine(run: ReportedRun): Examination {
	const {command, outcome, exitCode, output = ''} = run;
	const script = readScript(command);
	const subjects = script ? findSubjects(script) : [];
	if (outcome === 'unfinished') return {decision: {outcome, exitCode}, script, subjects};
	if (script) {
		const examineEnd = outcome === 'passed' ? examineSuccess : examineFailure;
		return {script, subjects, ...examineEnd(script, subjects, run)};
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
