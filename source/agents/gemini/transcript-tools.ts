// What the calls of Gemini's tools mean: commands, edits, to-dos, and what the user said in a dialog.
import {basename} from 'node:path';
import * as z from 'zod/mini';
import {parseJson} from '../../system/files.js';
import type {Happening, TodoStatus} from '../transcript.js';
import type {Call} from './transcript-entry.js';
import {decodeRun, findResultText} from './transcript-runs.js';

const asText = (value: unknown) => (typeof value === 'string' ? value : undefined);

export const hasReturned = ({status}: Call) => status === 'success' || status === 'error' || status === 'cancelled';

const findCommand = ({name, args}: Call) => (name === 'run_shell_command' ? asText(args.command) : undefined);

function decodeTodoStatus(status: string): TodoStatus {
	if (['completed', 'cancelled', 'closed'].includes(status)) return 'closed';
	return status === 'in_progress' ? 'in-progress' : 'pending';
}

const todosSchema = z.array(z.object({description: z.string(), status: z.string()}));

function decodeTodoList({args}: Call): Happening[] {
	const listed = todosSchema.safeParse(args.todos).data;
	const todos = listed?.map(({description, status}) => ({content: description, status: decodeTodoStatus(status)}));
	return todos ? [{kind: 'todo-list', todos}] : [];
}

function decodeTask(call: Call): Happening[] {
	const id = /^(?:Created|Updated) task (\w+)/.exec(findResultText(call))?.[1];
	const status = asText(call.args.status);
	if (!id) return [];
	return [{kind: 'todo', id, content: asText(call.args.title), status: status ? decodeTodoStatus(status) : undefined}];
}

function decodeEdit({args, resultDisplay}: Call): Happening[] {
	const path = resultDisplay?.filePath ?? asText(args.file_path);
	return path ? [{kind: 'edit', path}] : [];
}

const questionsSchema = z.array(z.object({question: z.string()}));
const answersSchema = z.object({answers: z.record(z.string(), z.string())});

/** The answers are keyed by each question's place in the list. */
function decodeAnswers(call: Call): Happening[] {
	const questions = questionsSchema.safeParse(call.args.questions).data ?? [];
	const answers = parseJson(findResultText(call), answersSchema)?.answers ?? {};
	return Object.entries(answers)
		.filter(([, text]) => text.trim() !== '')
		.map(([place, text]) => {
			return {kind: 'prompt', text, form: 'answer', about: questions[Number(place)]?.question, withinTurn: true};
		});
}

function decodePlanFeedback(call: Call): Happening[] {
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
export function decodeCall(call: Call): Happening[] {
	const command = findCommand(call);
	return command ? [{kind: 'call'}, {kind: 'command', command, outcome: 'unfinished'}] : [{kind: 'call'}];
}

/** What a call turned out to do. `path` and `offset` say where it is saved. */
export function decodeResult(call: Call, path: string, offset: number): Happening[] {
	const command = findCommand(call);
	if (command) return [{kind: 'result'}, decodeRun(command, call, path, offset)];
	const decode = call.status === 'success' ? decoders.get(call.name) : undefined;
	return [{kind: 'result'}, ...(decode?.(call) ?? [])];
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
