// What the calls of Claude Code's tools mean: commands, edits and to-dos.
import {resolve} from 'node:path';
import {readLines} from '../../system/json-lines.js';
import {readEnds} from '../../system/read-ends.js';
import type {Happening, Outcome, TodoStatus} from '../transcript.js';
import {type Block, type Entry, listBlocks, parseEntry} from './transcript-entry.js';

/** A tool's result, with the message that holds it and the place of that message on disk. */
export type ToolResult = {block: Block; entry: Entry; path: string; offset: number};

const editTools = new Set(['Edit', 'MultiEdit', 'Write', 'NotebookEdit']);

const exitCodeLine = /^(?:Error: )?Exit code (\d+)/;
/** How the result starts when the tool was refused or interrupted. */
const refusalStart = /^(The user |Claude requested|Permission|<tool_use_error>|\[Request interrupted)/;
/** The id in "Task #3 created". */
const taskNumber = /#(\w+)/;

function resultText({content = ''}: Block): string {
	return typeof content === 'string' ? content : content.map(part => part.text ?? '').join('\n');
}

function decideOutcome({block, entry}: ToolResult): {outcome: Outcome; exitCode?: number} {
	const details = entry.toolUseResult;
	const error = block.is_error ? resultText(block) : '';
	const digits = exitCodeLine.exec(error)?.[1];
	const exitCode = digits === undefined ? undefined : Number(digits);
	if (refusalStart.test(error) || details?.interrupted || details?.backgroundTaskId)
		return {outcome: 'unfinished', exitCode};
	// Claude Code reports some exit codes above zero, such as grep's, as no error.
	if (block.is_error || details?.returnCodeInterpretation) return {outcome: 'failed', exitCode};
	return {outcome: 'passed', exitCode: 0};
}

function readOutput(path: string, offset: number, callId: string | undefined): string | undefined {
	const [line] = readLines(path, offset, Number.POSITIVE_INFINITY);
	const entry = parseEntry(line?.text);
	if (!entry || entry === 'damage') return undefined;
	const block = listBlocks(entry).find(each => each.type === 'tool_result' && each.tool_use_id === callId);
	if (!block) return undefined;
	// Claude Code moves a long output to a file beside the transcript.
	const file = entry.toolUseResult?.persistedOutputPath;
	const moved = file && resolve(file).includes('/tool-results/') ? readEnds(file) : undefined;
	return moved ?? resultText(block);
}

/** The reader holds only the place of the output, so the result itself can be collected. */
function outputReader({path, offset, block: {tool_use_id: callId}}: ToolResult) {
	return () => readOutput(path, offset, callId);
}

function decodeTodoStatus(status: string): TodoStatus {
	if (status === 'completed' || status === 'deleted') return 'closed';
	return status === 'in_progress' ? 'in-progress' : 'pending';
}

function decodeTaskChange({input = {}}: Block, {block, entry}: ToolResult): Happening {
	const idInText = taskNumber.exec(resultText(block).slice(0, 80))?.[1];
	const id = input.taskId ?? entry.toolUseResult?.task?.id ?? idInText ?? '';
	const status = input.status === undefined ? undefined : decodeTodoStatus(input.status);
	return {kind: 'todo', id, content: input.subject, status};
}

const findCommand = ({name, input}: Block) => (name === 'Bash' ? input?.command : undefined);

/** What is known as soon as a tool is called. */
export function decodeCall(call: Block): Happening | undefined {
	const command = findCommand(call);
	return command ? {kind: 'command', command, outcome: 'unfinished'} : undefined;
}

/** What a call turned out to do. */
export function decodeResult(call: Block, result: ToolResult): Happening | undefined {
	const {outcome, exitCode} = decideOutcome(result);
	const command = findCommand(call);
	if (command)
		return {
			kind: 'command',
			command,
			outcome,
			exitCode,
			output: resultText(result.block),
			readOutput: outputReader(result),
		};
	if (outcome !== 'passed') return undefined;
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
