// How a shell command ended, and what it printed.
import {resolve} from 'node:path';
import {readEnds} from '../../system/read-ends.js';
import type {Happening, Outcome} from '../transcript.js';
import {type Call, joinText, listParts, type Message, readEntries} from './transcript-entry.js';

/** How much of an output's end an event holds. */
const outputEnd = 32 * 1024;

/** What the model was told of a call. The list may also hold the results of calls that were made with it. */
export function findResultText({id, result}: Call): string {
	const responses = listParts(result).flatMap(part => part.functionResponse ?? []);
	const {response} = responses.find(each => each.id === id) ?? responses[0] ?? {};
	return response?.output ?? response?.error ?? '';
}

const savedOutputNote = /^Output too large\. [^\n]*For full output see: ([^\n]+)\n/;

/** Other hooks' context may follow the closing tag. Gemini escapes that tag where the output has it. */
function unwrap(text: string): string {
	const [inner = ''] = text.replace(/^<untrusted_context[^>\n]*>\n/, '').split('\n</untrusted_context>');
	return inner;
}

/** Gemini's own lines after the output, in the order that it writes them. A command that passed has no exit code. */
const closingLines =
	/(?:\nExit Code: (-?\d+|\(none\)))?(?:\nSignal: ([^\n]+))?(?:\nBackground PIDs: [^\n]+)?(?:\nProcess Group PGID: [^\n]+)?$/;
const longestClosing = 2000;

function parseReport(result: string) {
	const text = unwrap(result.replace(savedOutputNote, ''));
	const [closing = '', code, signal] = closingLines.exec(text.slice(-longestClosing)) ?? [];
	const body = text.slice(0, text.length - closing.length);
	const start = /^(?:Command: .*?\nDirectory: [^\n]*\n)?Output: /s.exec(body)?.[0];
	const output = body.slice(start?.length ?? 0);
	return {
		// Without these, it was refused, cancelled, timed out, sent to the background, or told in a model's words.
		hasEnded: start !== undefined && closing !== '' && code !== '(none)' && (signal ?? '(none)') === '(none)',
		exitCode: Number(code ?? 0),
		output: output === '(empty)' ? '' : output,
	};
}

function decideOutcome(call: Call, report: ReturnType<typeof parseReport>): {outcome: Outcome; exitCode?: number} {
	if (call.status === 'cancelled' || call.args.is_background || !report.hasEnded) return {outcome: 'unfinished'};
	if (report.exitCode !== 0) return {outcome: 'failed', exitCode: report.exitCode};
	return call.status === 'success' ? {outcome: 'passed', exitCode: 0} : {outcome: 'failed'};
}

/** Gemini moves a long output to a file, and shows the model its two ends. */
function readWholeOutput(path: string, offset: number, callId: string): string | undefined {
	const [entry] = readEntries(path, offset);
	const call = entry?.kind === 'message' ? entry.message.toolCalls?.find(({id}) => id === callId) : undefined;
	if (!call) return undefined;
	const result = findResultText(call);
	const file = savedOutputNote.exec(result)?.[1];
	const saved = file && resolve(file).includes('/tool-outputs/') ? readEnds(file) : undefined;
	return parseReport(saved ?? result).output;
}

/** The reader holds only the place of the output, so the call itself can be collected. */
const makeOutputReader = (path: string, offset: number, callId: string) => () => readWholeOutput(path, offset, callId);

/** What is left of a cut line may be part of a secret, so it is dropped. */
const keepEnd = (output: string) =>
	output.length > outputEnd ? output.slice(-outputEnd).replace(/^(?:[^\n]*\n|\S{1,2048})/, '') : output;

export function decodeRun(command: string, call: Call, path: string, offset: number): Happening {
	const report = parseReport(findResultText(call));
	const readOutput = makeOutputReader(path, offset, call.id);
	return {kind: 'command', command, ...decideOutcome(call, report), output: keepEnd(report.output), readOutput};
}

const userRun =
	/^I ran the following shell command:\n```sh\n(.*?)\n```\n\nThis produced the following result:\n```\n(.*)\n```$/s;
const userRunEnding =
	/^Command (?:exited with code (-?\d+)\.|was cancelled\.|terminated by signal: .*|moved to background .*)\n?/;

/** A command that the user ran with `!`. Gemini keeps the first 10,000 characters of its output. */
export function decodeUserRun({content}: Message): Happening[] {
	const [, command, result] = (userRun.exec(joinText(content)) ?? []).map(text => text.replace(/\\([\\`])/g, '$1'));
	if (command === undefined || result === undefined) return [];
	const [ending, code] = userRunEnding.exec(result) ?? [];
	const output = result.slice(ending?.length);
	const run = {kind: 'command', command, byUser: true, output, readOutput: () => output} as const;
	if (!ending) return [{...run, outcome: 'passed', exitCode: 0}];
	return [code ? {...run, outcome: 'failed', exitCode: Number(code)} : {...run, outcome: 'unfinished'}];
}
