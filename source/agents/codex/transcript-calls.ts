// What a tool call asks for. Most of Codex's models call their tools from a script, which the tool `exec` runs.
import {basename} from 'node:path';
import * as z from 'zod/mini';
import {attempt, parseJson} from '../../system/files.js';
import type {Todo} from '../transcript.js';
import type {RolloutRecord} from './transcript-record.js';

export type Call = {
	id: string;
	tool: string;
	/** A script may run several commands. Only those that it spells out are known. */
	commands: string[];
	isScript?: boolean;
	/** The number of the running command that this call waits for. */
	polls?: number;
	patched?: string;
	todos?: Todo[];
	questions?: {id: string; question: string}[];
};

const lenient = <Schema extends z.ZodMiniType>(schema: Schema) => z.catch(z.optional(schema), undefined);

const argumentsSchema = z.object({
	cmd: lenient(z.string()),
	command: lenient(z.union([z.string(), z.array(z.string())])),
	session_id: lenient(z.number()),
	plan: lenient(z.array(z.object({step: z.string(), status: z.string()}))),
	questions: lenient(z.array(z.object({id: z.string(), question: z.string()}))),
});

const shellTools = new Set(['exec_command', 'shell', 'shell_command', 'container.exec']);

const quoteWord = (word: string) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);

/** The command as the model wrote it, without the shell that Codex puts round it. */
export function spellArguments(words: readonly string[]): string {
	const [program = '', flag = '', script] = words;
	const isInShell = words.length === 3 && /^(ba|z|da|k|fi)?sh$/.test(basename(program)) && /^-l?c$/.test(flag);
	return isInShell && script !== undefined ? script : words.map(quoteWord).join(' ');
}

function toTodo({step, status}: {step: string; status: string}): Todo {
	if (status === 'completed') return {content: step, status: 'closed'};
	return {content: step, status: status === 'in_progress' ? 'in-progress' : 'pending'};
}

const findPatched = (patch: string) => /\*\*\* (?:Add|Update|Delete) File: ([^\n\\]+)/.exec(patch)?.[1];

/** Codex applies a patch itself, even when it is given as a command. */
function describeCommand(id: string, tool: string, given: string | string[]): Call {
	const command = typeof given === 'string' ? given : spellArguments(given);
	const patched = /^(?:cd [^\n]* && )?apply_?patch\s/.test(command) ? findPatched(command) : undefined;
	return patched ? {id, tool, commands: [], patched} : {id, tool, commands: [command]};
}

const plainString = /"(?:[^"\\\n]|\\.){0,8192}"|'[^'\\\n]{0,8192}'|`[^`\\$]{0,8192}`/.source;

/** The values of a key in a script, where they are plain strings. */
function listStrings(script: string, key: string): string[] {
	const pairs = script.matchAll(new RegExp(`[{,]\\s*"?${key}"?\\s*:\\s*(${plainString})(?=\\s*[,}])`, 'g'));
	return [...pairs].flatMap(([, value = '']) =>
		value.startsWith('"') ? (attempt(() => String(JSON.parse(value))) ?? []) : value.slice(1, -1),
	);
}

function readScriptTodos(script: string): Todo[] | undefined {
	const start = script.lastIndexOf('update_plan(');
	if (start < 0) return undefined;
	const steps = listStrings(script.slice(start), 'step');
	const statuses = listStrings(script.slice(start), 'status');
	if (steps.length === 0 || steps.length !== statuses.length) return undefined;
	return steps.map((step, index) => toTodo({step, status: statuses[index] ?? ''}));
}

function describeScript(id: string, script: string): Call {
	const tool = /\btools\.(\w+)\(/.exec(script)?.[1] ?? 'a script';
	const commands = script.includes('exec_command(') ? listStrings(script, 'cmd') : [];
	return {id, tool, commands, isScript: true, patched: findPatched(script), todos: readScriptTodos(script)};
}

export function decodeCall(record: RolloutRecord): Call | undefined {
	if (record.kind === 'response_item local_shell_call')
		return describeCommand(record.call_id, 'shell', record.action.command);
	if (record.kind === 'response_item custom_tool_call') {
		const {call_id: id, name: tool, input} = record;
		return tool === 'exec' ? describeScript(id, input) : {id, tool, commands: [], patched: findPatched(input)};
	}
	if (record.kind !== 'response_item function_call') return undefined;
	const {call_id: id, name: tool, namespace} = record;
	const input = (!namespace?.startsWith('mcp__') && parseJson(record.arguments, argumentsSchema)) || {};
	const command = input.cmd ?? input.command;
	if (shellTools.has(tool) && command) return describeCommand(id, tool, command);
	return {
		id,
		tool,
		commands: [],
		polls: tool === 'write_stdin' ? input.session_id : undefined,
		todos: tool === 'update_plan' ? input.plan?.map(toTodo) : undefined,
		questions: tool === 'request_user_input' ? input.questions : undefined,
	};
}
