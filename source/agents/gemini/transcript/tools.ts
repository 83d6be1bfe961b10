// What the calls of Gemini's tools mean: commands and their output, edits, to-dos, and what the user said in a dialog.

import {basename, resolve} from 'node:path';
import * as z from 'zod/mini';
import {readEnds} from '../../../system/file-ends.js';
import {parseJson} from '../../../system/files.js';
import type {EventData, Outcome, TodoStatus} from '../../transcript.js';
import {type Call, joinText, listParts, type Message, readEntries} from './records.js';

/** How much of an output's end an event holds. */
const outputEnd = 32 * 1024;

/** What the model was told of a call. The list may also hold the results of calls that were made with it. */
function findResultText({id, result}: Call): string {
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

function decodeRun(command: string, call: Call, path: string, offset: number): EventData {
	const report = parseReport(findResultText(call));
	const readOutput = makeOutputReader(path, offset, call.id);
	return {kind: 'command', command, ...decideOutcome(call, report), output: keepEnd(report.output), readOutput};
}

const userRun =
	/^I ran the following shell command:\n```sh\n(.*?)\n```\n\nThis produced the following result:\n```\n(.*)\n```$/s;
const userRunEnding =
	/^Command (?:exited with code (-?\d+)\.|was cancelled\.|terminated by signal: .*|moved to background .*)\n?/;

/** A command that the user ran with `!`. Gemini keeps the first 10,000 characters of its output. */
export function decodeUserRun({content}: Message): EventData[] {
	const [, command, result] = (userRun.exec(joinText(content)) ?? []).map(text => text.replace(/\\([\\`])/g, '$1'));
	if (command === undefined || result === undefined) return [];
	const [ending, code] = userRunEnding.exec(result) ?? [];
	const output = result.slice(ending?.length);
	const run = {kind: 'command', command, byUser: true, output, readOutput: () => output} as const;
	if (!ending) return [{...run, outcome: 'passed', exitCode: 0}];
	return [code ? {...run, outcome: 'failed', exitCode: Number(code)} : {...run, outcome: 'unfinished'}];
}

const asText = (value: unknown) => (typeof value === 'string' ? value : undefined);

export const hasReturned = ({status}: Call) => status === 'success' || status === 'error' || status === 'cancelled';

const findCommand = ({name, args}: Call) => (name === 'run_shell_command' ? asText(args.command) : undefined);

function decodeTodoStatus(status: string): TodoStatus {
	if (['completed', 'cancelled', 'closed'].includes(status)) return 'closed';
	return status === 'in_progress' ? 'in-progress' : 'pending';
}

const todosSchema = z.array(z.object({description: z.string(), status: z.string()}));

function decodeTodoList({args}: Call): EventData[] {
	const listed = todosSchema.safeParse(args.todos).data;
	const todos = listed?.map(({description, status}) => ({content: description, status: decodeTodoStatus(status)}));
	return todos ? [{kind: 'todo-list', todos}] : [];
}

function decodeTask(call: Call): EventData[] {
	const id = /^(?:Created|Updated) task (\w+)/.exec(findResultText(call))?.[1];
	const status = asText(call.args.status);
	if (!id) return [];
	return [{kind: 'todo', id, content: asText(call.args.title), status: status ? decodeTodoStatus(status) : undefined}];
}

function decodeEdit({args, resultDisplay}: Call): EventData[] {
	const path = resultDisplay?.filePath ?? asText(args.file_path);
	return path ? [{kind: 'edit', path}] : [];
}

const questionsSchema = z.array(z.object({question: z.string()}));
const answersSchema = z.object({answers: z.record(z.string(), z.string())});

/** The answers are keyed by each question's place in the list. */
function decodeAnswers(call: Call): EventData[] {
	const questions = questionsSchema.safeParse(call.args.questions).data ?? [];
	const answers = parseJson(findResultText(call), answersSchema)?.answers ?? {};
	return Object.entries(answers)
		.filter(([, text]) => text.trim() !== '')
		.map(([place, text]) => {
			return {kind: 'prompt', text, form: 'answer', about: questions[Number(place)]?.question, withinTurn: true};
		});
}

function decodePlanFeedback(call: Call): EventData[] {
	const text = /^Plan rejected\. User feedback: (.*)\n\nThe plan is stored at: /s.exec(findResultText(call))?.[1];
	return text ? [{kind: 'prompt', text, form: 'refusal', about: 'a plan', withinTurn: true}] : [];
}

const decoders = new Map([
	['write_file', decodeEdit],
	['replace', decodeEdit],
	['write_todos', decodeTodoList],
	['tracker_create_task', decodeTask],
	['tracker_update_task', decodeTask],
	['ask_user', decodeAnswers],
	['exit_plan_mode', decodePlanFeedback],
]);

/** What is known as soon as a tool is called. */
export function decodeCall(call: Call): EventData[] {
	const command = findCommand(call);
	const texts = Object.values(call.args).filter(value => typeof value === 'string');
	const path = z.string().safeParse(call.args.file_path).data;
	return [
		{kind: 'call', texts, path},
		...(command ? [{kind: 'command', command, outcome: 'unfinished'} as const] : []),
	];
}

/** What a call turned out to do. `path` and `offset` say where it is saved. */
export function decodeResult(call: Call, path: string, offset: number): EventData[] {
	const command = findCommand(call);
	const result: EventData = {kind: 'result', texts: [findResultText(call)]};
	if (command) return [result, decodeRun(command, call, path, offset)];
	const decode = call.status === 'success' ? decoders.get(call.name) : undefined;
	return [result, ...(decode?.(call) ?? [])];
}

const fileVerbs = new Map([
	['read_file', 'Reading'],
	['write_file', 'Writing'],
	['replace', 'Editing'],
]);

/** The inputs that say most of a call, best first. */
const subjectNames = ['command', 'pattern', 'query', 'dir_path', 'name', 'title', 'prompt'];

export function describeCall({name, args}: Call): string {
	const verb = fileVerbs.get(name);
	const path = asText(args.file_path);
	if (verb && path) return `${verb} ${basename(path)}`;
	const subject = subjectNames.map(each => asText(args[each])).find(Boolean);
	const tool = name === 'run_shell_command' ? 'Shell' : name;
	return subject ? `${tool}: ${subject}` : tool;
}
