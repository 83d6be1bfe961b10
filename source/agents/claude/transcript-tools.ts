// What the calls of Claude Code's tools mean: commands, edits and to-dos.
import type {Happening, TodoStatus} from '../transcript.js';
import {type Block, joinText, type ToolResult} from './transcript-entry.js';
import {decodeRun} from './transcript-runs.js';

const editTools = new Set(['Edit', 'MultiEdit', 'Write', 'NotebookEdit']);

/** The id in "Task #3 created". */
const taskNumber = /#(\w+)/;

function decodeTodoStatus(status: string): TodoStatus {
	if (status === 'completed' || status === 'deleted') return 'closed';
	return status === 'in_progress' ? 'in-progress' : 'pending';
}

function decodeTaskChange({input = {}}: Block, {block, entry}: ToolResult): Happening {
	const idInText = taskNumber.exec(joinText(block.content).slice(0, 80))?.[1];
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
