// What a run's output settles, where the shell's exit status does not speak for the steps that matter.
import {withoutColours} from '../../text/printable.js';
import type {Signs, Success} from './output-signs.js';
import {classifyProgram} from './programs.js';
import {type Script, type Step, statusVariable, type Witness} from './shell.js';

const escapePattern = (text: string) => text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');

/** The exit code that a witness gave away, with 1 for any failure; nothing if it was not heard, or not clearly. */
function hear(witness: Witness, all: Witness[], output: string): number | undefined {
	const text = witness.text.replaceAll('\\n', '').trim();
	const isTelling = witness.tells === 'status' || !statusVariable.test(text);
	if (!isTelling || text === '' || text.length > 200) return undefined;
	const pattern = text.split(statusVariable).map(escapePattern).join(String.raw`(\d+)`);
	const lines = [...output.matchAll(new RegExp(String.raw`^[ \t]*${pattern}[ \t\r]*$`, 'gm'))];
	const alike = all.filter(other => other.text === witness.text);
	if (lines.length !== alike.length) return undefined;
	if (witness.tells === 'status') return Number(lines[alike.indexOf(witness)]?.[1]);
	return witness.tells === 'success' ? 0 : 1;
}

/** Which of the steps an `echo` shows to have succeeded, and the exit code if it shows one to have failed. */
export function hearWitnesses({witnesses}: Script, steps: Step[], output: string) {
	const heard: {proven: Step[]; failure?: {exitCode?: number}} = {proven: []};
	for (const witness of witnesses.slice(-20)) {
		const {proven, suspects} = witness.of;
		if (!steps.some(step => suspects.includes(step))) continue;
		const code = hear(witness, witnesses, output);
		if (code === 0) heard.proven.push(...proven);
		const blamesOnlyThem = suspects.every(step => steps.includes(step) || step.purpose === 'plain');
		if (code && blamesOnlyThem) heard.failure = {exitCode: witness.tells === 'status' ? code : undefined};
	}
	return heard;
}

const printsFiles = /^(?:cat|bat|head|tail|[ef]?grep|rg|sed|g?awk|git (?:log|show|diff|grep))$/;

const listLogs = ({files, filters}: Step) => [
	...files,
	...filters.flatMap(filter => (filter.runner === 'tee' ? filter.args : filter.files)),
];

const readsLog = (reader: Step, step: Step) => listLogs(step).some(log => reader.args.includes(log));

/** The steps that print files which this command did not write. What they print may only quote a success or a failure. */
export function listQuoters({steps}: Script): Step[] {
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
export function mayLackSummary(steps: Step[], script: Script, output: string): boolean {
	const lineCount = output.split('\n').length;
	const views = steps.filter(({purpose}) => purpose === 'check').map(step => findView(step, script, lineCount));
	return views.some(view => view === 'start' || view === 'some');
}

/** What the command's own `echo` prints is no program's verdict. */
export function withoutEchoes({steps}: Script, output: string): string {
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

function isSilentPass(step: Step, view: View, lines: string[]): boolean {
	const printed = lines.map(line => line.trim()).filter(line => line !== '' && !placeholder.test(line));
	const isUncut = view === 'all' || view === 'end';
	const isShown = step.filters.length > 0 && listLogs(step).length === 0;
	if (!isUncut || !isShown || step.hasTimeout || !printed.every(line => scriptBanner.test(line))) return false;
	const script = printed.at(-1)?.slice(2);
	if (script === undefined) return quietRunner.test(step.runner);
	return !/[;|&]/.test(script) && quietRunner.test(classifyProgram(script.split(' ')).runner);
}

function speaksFor({extent}: Success, step: Step, view: View): boolean {
	if (view === 'start') return false;
	if (extent === 'build')
		return view !== 'some' && !step.hasTimeout && /build|check|clippy|compile|webpack/.test(step.runner);
	// A run that was cut short may have printed the success of its first parts.
	return extent === 'whole' || (view !== 'some' && !step.hasTimeout);
}

/** Whether the output shows the success of each of these steps. It must have no sign of failure. */
export function showsSuccess(steps: Step[], script: Script, output: string, signs: Signs): boolean {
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
