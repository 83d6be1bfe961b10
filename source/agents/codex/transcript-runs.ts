// How a shell command ended, and what it printed.
import * as z from 'zod/mini';
import {setNewest} from '../../system/bounded-map.js';
import {parseJson} from '../../system/files.js';
import {readRawLines} from '../../system/json-lines.js';
import type {Happening, Outcome} from '../transcript.js';
import {type Call, spellArguments} from './transcript-calls.js';
import {parseRecord, type RecordOf} from './transcript-record.js';

/** Where a record is in its file. */
export type Place = {path: string; start: number};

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

function readWholeOutput({path, start}: Place): string | undefined {
	const [line] = readRawLines(path, start);
	const record = parseRecord(line?.bytes, Number.POSITIVE_INFINITY);
	if (typeof record !== 'object') return undefined;
	if (record.kind === 'item CommandExecution') return record.aggregated_output ?? '';
	if (record.kind === 'response_item message') return parseUserRun(record.content)?.result.output;
	return 'output' in record ? parseResult(record.output).output : undefined;
}

/** The reader holds only the place of the output, so the output itself can be collected. */
const makeOutputReader = (place: Place) => () => readWholeOutput(place);

const outputEnd = 32 * 1024;

/** What is left of the first line is dropped, since it may be part of a secret. */
function keepEnd(output: string): string {
	if (output.length <= outputEnd) return output;
	const end = output.slice(-outputEnd);
	const lineEnd = end.trimEnd().indexOf('\n');
	return lineEnd >= 0 ? end.slice(lineEnd + 1) : end.replace(/^\S{1,2048}/, '');
}

const describeRun = (command: string, result: Result, place: Place): Happening & {kind: 'command'} => ({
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

	readUserMessage(text: string, place: Place): Happening | undefined {
		const run = parseUserRun(text);
		if (!run) return undefined;
		if (this.userItems === 0) return {...describeRun(run.command, run.result, place), byUser: true};
		this.userItems--;
		return undefined;
	}

	readItem(item: RecordOf<'item CommandExecution'>, place: Place): Happening | undefined {
		if (this.ended.has(item.id)) return undefined;
		setNewest(this.ended, item.id, true);
		if (item.status === 'declined' && this.unfinished.has(item.id)) return undefined;
		const exitCode = item.status === 'declined' ? undefined : item.exit_code;
		const run = describeRun(spellArguments(item.command), {exitCode, output: item.aggregated_output ?? ''}, place);
		if (item.source !== 'user_shell') return run;
		this.userItems++;
		return {...run, byUser: true};
	}

	readResult(call: Call, text: string, place: Place): Happening | undefined {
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
