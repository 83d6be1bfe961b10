// What the calls of Claude Code's tools mean: commands and their output, edits and to-dos.
import {basename, join, resolve} from 'node:path';
import {readEnds} from '../../../system/file-ends.js';
import {attempt, readRange, tryStat} from '../../../system/files.js';
import {readLines} from '../../../system/json-lines.js';
import type {EventData, Outcome, TodoStatus} from '../../transcript.js';
import {dropTrailingReminders} from './prompts.js';
import {type Block, isMessage, joinText, listBlocks, parseEntry, type ToolResult} from './records.js';

/** How much of an output's end an event holds. Claude Code shows the model at most 30,000 characters. */
const outputEnd = 32 * 1024;

const exitCodeLine = /^(?:Error: )?Exit code (\d+)\n?/;

/** How an error starts when the command never ran. */
const refusalStarts = [
	/^(Error: )?(The user |User rejected|Claude requested|Permission (for|to) |Tool permission |<tool_use_error>)/,
	/^(PreToolUse:\w+ hook|Hook PreToolUse|\w+ operation blocked by hook)/,
	/^This (Bash )?command (requires approval|contains multiple operations)/,
];
/** The first or last line of an error when the command was stopped. */
const stopLine = /^(\[Request interrupted|Interrupted by user|Command timed out after|(<error>)?Command was aborted)/;
const backgroundLine =
	/^Command (running in background|was manually backgrounded|[^\n]{0,120}moved to the background)[^\n]{0,30}ID: /;

function hasAtEitherEnd(line: RegExp, text: string): boolean {
	const trimmed = text.trim();
	return line.test(trimmed) || line.test(trimmed.slice(trimmed.lastIndexOf('\n') + 1));
}

function decideOutcome(call: Block, {block, entry}: ToolResult): {outcome: Outcome; exitCode?: number} {
	const details = entry.toolUseResult;
	const text = joinText(block.content);
	if (details?.backgroundTaskId) return {outcome: 'unfinished'};
	if (!block.is_error) {
		const isInBackground = call.input?.run_in_background || hasAtEitherEnd(backgroundLine, text);
		if (isInBackground || details?.interrupted) return {outcome: 'unfinished'};
		// Claude Code reports some exit codes above zero, such as grep's, as no error.
		return details?.returnCodeInterpretation ? {outcome: 'failed'} : {outcome: 'passed', exitCode: 0};
	}
	const digits = exitCodeLine.exec(text)?.[1];
	const isRefused = entry.toolDenialKind || entry.userFeedback || refusalStarts.some(start => start.test(text));
	const isStopped = details?.interrupted || hasAtEitherEnd(stopLine, text.replace(exitCodeLine, ''));
	return {outcome: isRefused || isStopped ? 'unfinished' : 'failed', exitCode: digits ? Number(digits) : undefined};
}

const savedOutputNote = /^(?:Exit code \d+\n)?<persisted-output>\n[^\n]{0,200}saved to: ([^\n]+)/;

/** Claude Code moves a long output to a file beside the transcript, and the two may have moved together since. */
function listOutputFiles({block, entry, path}: ToolResult): string[] {
	const file = entry.toolUseResult?.persistedOutputPath ?? savedOutputNote.exec(joinText(block.content))?.[1];
	if (!file || !resolve(file).includes('/tool-results/')) return [];
	return [file, join(path.replace(/\.jsonl$/, ''), 'tool-results', basename(file))];
}

/** Drops what is left of the first line, which may be part of a secret. One long line loses only its first word. */
function dropBrokenStart(end: string): string {
	const lineEnd = end.trimEnd().indexOf('\n');
	return lineEnd >= 0 ? end.slice(lineEnd + 1) : end.replace(/^\S{1,2048}/, '');
}

function readFileEnd(file: string): string | undefined {
	const size = tryStat(file)?.size ?? 0;
	const end = attempt(() => readRange(file, Math.max(0, size - outputEnd), size).toString());
	return end && size > outputEnd ? dropBrokenStart(end) : end;
}

function findOutput(result: ToolResult, readFile: (file: string) => string | undefined): string {
	const {block, entry} = result;
	const text = dropTrailingReminders(joinText(block.content));
	const shown = block.is_error ? text.replace(exitCodeLine, '') : text;
	const files = listOutputFiles(result);
	if (files.length === 0) return shown;
	const file = files.find(each => tryStat(each)?.isFile());
	const saved = file && readFile(file);
	if (saved) return saved;
	// Releases that name the file only in the text keep the whole output in the record too.
	const {stdout, persistedOutputPath} = entry.toolUseResult ?? {};
	return stdout && !persistedOutputPath ? stdout : `${shown}\n[The end of this output is no longer on disk]`;
}

export const findUserCommand = (text: string) => /^<bash-input>(.*?)<\/bash-input>/s.exec(text)?.[1]?.trim();

const userOutput =
	/^(?:<bash-input>.*?<\/bash-input>\s*)?(?=<bash-std)(?:<bash-stdout>(.*)<\/bash-stdout>)?\s*(?:<bash-stderr>(.*)<\/bash-stderr>)?/s;

const unescapeTags = (text: string) => text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');

/** The output of a command that the user ran, as a tool's result. All of a failure's output is saved as an error. */
function parseUserOutput(text = ''): Block | undefined {
	const [match, stdout = '', stderr = ''] = userOutput.exec(text) ?? [];
	if (match === undefined) return undefined;
	return {type: 'tool_result', content: unescapeTags([stdout, stderr].filter(Boolean).join('\n')), is_error: !stdout};
}

function readWholeOutput(path: string, offset: number, callId: string | undefined): string | undefined {
	const [line] = readLines(path, offset, Number.POSITIVE_INFINITY);
	const entry = parseEntry(line?.text);
	if (typeof entry !== 'object' || !isMessage(entry)) return undefined;
	const blocks = listBlocks(entry).map(each => parseUserOutput(each.text) ?? each);
	const block = blocks.find(each => each.type === 'tool_result' && each.tool_use_id === callId);
	return block && findOutput({block, entry, path, offset}, readEnds);
}

/** The reader holds only the place of the output, so the result itself can be collected. */
function makeOutputReader({path, offset, block: {tool_use_id: callId}}: ToolResult) {
	return () => readWholeOutput(path, offset, callId);
}

function decodeRun(command: string, call: Block, result: ToolResult): EventData & {kind: 'command'} {
	const {outcome, exitCode} = decideOutcome(call, result);
	const found = findOutput(result, readFileEnd);
	const output = found.length > outputEnd ? dropBrokenStart(found.slice(-outputEnd)) : found;
	return {kind: 'command', command, outcome, exitCode, output, readOutput: makeOutputReader(result)};
}

/** Nothing, unless the text is the output of a command that the user ran with `!`. No exit code is saved for one. */
export function decodeUserRun(command: string, text: string, place: Omit<ToolResult, 'block'>): EventData | undefined {
	const block = parseUserOutput(text);
	if (!block) return undefined;
	const run = decodeRun(command, {type: 'tool_use'}, {...place, block});
	// Releases that name no `rowSource` save a failure as they do a success.
	return {...run, byUser: true, exitCode: undefined, outcome: place.entry.rowSource ? run.outcome : 'unfinished'};
}

const editTools = new Set(['Edit', 'MultiEdit', 'Write', 'NotebookEdit']);

/** The id in "Task #3 created". */
const taskNumber = /#(\w+)/;

function decodeTodoStatus(status: string): TodoStatus {
	if (status === 'completed' || status === 'deleted') return 'closed';
	return status === 'in_progress' ? 'in-progress' : 'pending';
}

function decodeTaskChange({input = {}}: Block, {block, entry}: ToolResult): EventData {
	const idInText = taskNumber.exec(joinText(block.content).slice(0, 80))?.[1];
	const id = input.taskId ?? entry.toolUseResult?.task?.id ?? idInText ?? '';
	const status = input.status === undefined ? undefined : decodeTodoStatus(input.status);
	return {kind: 'todo', id, content: input.subject, status};
}

const findCommand = ({name, input}: Block) => (name === 'Bash' ? input?.command : undefined);

export function describeInput({input = {}}: Block): EventData {
	const {file_path: file, notebook_path: notebook, path, command, url, pattern, query, prompt} = input;
	const texts = [file, notebook, path, command, url, pattern, query, input.new_string, input.content, input.old_string];
	return {kind: 'call', texts: [...texts, prompt, input.plan], path: file ?? notebook};
}

/** What is known as soon as a tool is called. */
export function decodeCall(call: Block): EventData | undefined {
	const command = findCommand(call);
	return command ? {kind: 'command', command, outcome: 'unfinished'} : undefined;
}

/** What a call turned out to do. */
export function decodeResult(call: Block, result: ToolResult): EventData | undefined {
	const command = findCommand(call);
	if (command) return decodeRun(command, call, result);
	if (result.block.is_error) return undefined;
	const {name = '', input = {}} = call;
	const path = input.file_path ?? input.notebook_path;
	if (editTools.has(name) && path) return {kind: 'edit', path};
	if (name === 'TodoWrite' && input.todos) {
		const todos = input.todos.map(({content, status}) => ({content, status: decodeTodoStatus(status)}));
		return {kind: 'todo-list', todos};
	}
	if (name === 'TaskCreate' || name === 'TaskUpdate') return decodeTaskChange(call, result);
	return undefined;
}
