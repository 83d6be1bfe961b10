// Tool calls, and how commands ended. Most of Codex's models call their tools from a script, which the tool `exec` runs.

import {basename} from 'node:path';
import * as z from 'zod/mini';
import {setNewest} from '../../../system/bounded-map.js';
import {attempt, parseJson} from '../../../system/files.js';
import {readRawLines} from '../../../system/json-lines.js';
import type {EventData, Outcome, Todo} from '../../transcript.js';
import {parseRecord, type RecordOf, type RolloutRecord} from './records.js';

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

/** Where a record is in its file. */
export type RecordLocation = {path: string; start: number};

/** `running` is the number by which a command that has not ended can be polled. */
type Result = {exitCode?: number; running?: number; output: string};

const oldestResultSchema = z.object({output: z.string(), metadata: z.object({exit_code: z.number()})});

const resultHead =
	/^(?:(?:Chunk ID|Wall time|Duration|Exit code|Process|Original token count|Total output lines)\b.*\n)+Output:\n?/;

/** Reads what the model was told. Only the lines before the output are Codex's own. */
function parseResult(text: string): Result {
	const oldest = text.startsWith('{"output":') ? parseJson(text, oldestResultSchema) : undefined;
	if (oldest) return {exitCode: oldest.metadata.exit_code, output: oldest.output};
	const head = resultHead.exec(text)?.[0] ?? '';
	const exitCode = /^(?:Exit code:|Process exited with code) (-?\d+)$/m.exec(head)?.[1];
	const running = /^Process running with session ID (\d+)$/m.exec(head)?.[1];
	return {
		exitCode: exitCode ? Number(exitCode) : undefined,
		running: running ? Number(running) : undefined,
		output: text.slice(head.length),
	};
}

const userRun =
	/^<user_shell_command>\n<command>\n(.*?)\n<\/command>\n<result>\n(.*)\n<\/result>\n<\/user_shell_command>$/s;

/** What the model is told of a command that the user ran with `!`. */
function parseUserRun(text: string): {command: string; result: Result} | undefined {
	const [, command, result] = userRun.exec(text) ?? [];
	return command === undefined || result === undefined ? undefined : {command, result: parseResult(result)};
}

/** Codex gives -1 for a command that it ended itself. The others are for Ctrl-C, SIGKILL and SIGTERM. */
const codesOfStops = new Set([-1, 130, 137, 143]);

function decideOutcome({exitCode, output}: Result): Outcome {
	if (exitCode === undefined || codesOfStops.has(exitCode)) return 'unfinished';
	if (exitCode === 124 && output.startsWith('command timed out')) return 'unfinished';
	return exitCode === 0 ? 'passed' : 'failed';
}

function readWholeOutput({path, start}: RecordLocation): string | undefined {
	const [line] = readRawLines(path, start);
	const record = parseRecord(line?.bytes, Number.POSITIVE_INFINITY);
	if (typeof record !== 'object') return undefined;
	if (record.kind === 'item CommandExecution') return record.aggregated_output ?? '';
	if (record.kind === 'response_item message') return parseUserRun(record.content)?.result.output;
	return 'output' in record ? parseResult(record.output).output : undefined;
}

/** The reader holds only the place of the output, so the output itself can be collected. */
const makeOutputReader = (place: RecordLocation) => () => readWholeOutput(place);

const outputEnd = 32 * 1024;

/** What is left of the first line is dropped, since it may be part of a secret. */
function keepEnd(output: string): string {
	if (output.length <= outputEnd) return output;
	const end = output.slice(-outputEnd);
	const lineEnd = end.trimEnd().indexOf('\n');
	return lineEnd >= 0 ? end.slice(lineEnd + 1) : end.replace(/^\S{1,2048}/, '');
}

const describeRun = (command: string, result: Result, place: RecordLocation): EventData & {kind: 'command'} => ({
	kind: 'command',
	command,
	outcome: decideOutcome(result),
	exitCode: result.exitCode === -1 ? undefined : result.exitCode,
	output: keepEnd(result.output),
	readOutput: makeOutputReader(place),
});

/** Today's rollouts have an item for each command that ends. Older ones have only what the model was told. */
export class Runs {
	/** The calls whose command's end has been told, so that it is told once. */
	private readonly ended = new Map<string, true>();
	/** The calls that were told as unfinished. Codex writes a refusal's item before or after its result. */
	private readonly unfinished = new Map<string, true>();
	/** The commands that outlived their call, by the number that polls them. */
	private readonly running = new Map<string, {id: string; command: string}>();

	/** How many of the user's own commands have had an item, and have yet to be told to the model. */
	private userItems = 0;

	readUserMessage(text: string, place: RecordLocation): EventData | undefined {
		const run = parseUserRun(text);
		if (!run) return undefined;
		if (this.userItems === 0) return {...describeRun(run.command, run.result, place), byUser: true};
		this.userItems--;
		return undefined;
	}

	readItem(item: RecordOf<'item CommandExecution'>, place: RecordLocation): EventData | undefined {
		if (this.ended.has(item.id)) return undefined;
		setNewest(this.ended, item.id, true);
		if (item.status === 'declined' && this.unfinished.has(item.id)) return undefined;
		const exitCode = item.status === 'declined' ? undefined : item.exit_code;
		const run = describeRun(spellArguments(item.command), {exitCode, output: item.aggregated_output ?? ''}, place);
		if (item.source !== 'user_shell') return run;
		this.userItems++;
		return {...run, byUser: true};
	}

	readResult(call: Call, text: string, place: RecordLocation): EventData | undefined {
		// A script prints what it likes, so its output shows nothing of its commands.
		if (call.isScript) return undefined;
		const polled = call.polls === undefined ? undefined : this.running.get(String(call.polls));
		const {id, command} = polled ?? {id: call.id, command: call.commands[0]};
		if (command === undefined || this.ended.has(id)) return undefined;
		const result = parseResult(text);
		if (result.running !== undefined) setNewest(this.running, String(result.running), {id, command});
		setNewest(result.exitCode === undefined ? this.unfinished : this.ended, id, true);
		return polled && result.exitCode === undefined ? undefined : describeRun(command, result, place);
	}
}
