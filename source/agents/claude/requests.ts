// Follows and answers a dialog. The hook is not told which call it is asked about, so the transcript must show that.

import {resolve} from 'node:path';
import {isDeepStrictEqual} from 'node:util';
import * as z from 'zod/mini';
import type {Answer, AnswerPosition} from '../../model/requests/request.js';
import {parseJson, readJson, tryStat} from '../../system/files.js';
import {readRawLines} from '../../system/json-lines.js';
import type {Asked, Dialog} from '../agent.js';
import {processFile} from './process-files.js';
import {
	describeRequest,
	listQuestions,
	planTool,
	questionTool,
	type RequestInput,
	requestInputSchema,
	writeGist,
} from './request-input.js';
import {listSuggestions} from './suggestions.js';

const maybe = <T>(schema: z.ZodMiniType<T>) => z.catch(z.optional(schema), undefined);
const text = maybe(z.string());

const blockSchema = z.object({
	id: text,
	name: text,
	input: maybe(z.record(z.string(), z.unknown())),
	tool_use_id: text,
});

const recordSchema = z.object({
	type: z.enum(['user', 'assistant', 'attachment']),
	timestamp: z.string(),
	message: maybe(z.object({content: z.array(blockSchema)})),
	attachment: maybe(z.object({type: text, decision: text, toolUseID: text})),
	permissionDecision: maybe(z.object({decision: text, source: text})),
	toolDenialKind: text,
});

type ToolRecord = z.infer<typeof recordSchema>;

/** The records about tools in the whole lines from an offset on, and where those lines end. */
function readToolRecords(path: string, from: number): {records: ToolRecord[]; end: number} {
	const size = tryStat(path)?.size ?? 0;
	const records: ToolRecord[] = [];
	let end = from;
	if (size <= from) return {records, end};
	for (const line of readRawLines(path, from)) {
		if (line.end >= size) break;
		end = line.end + 1;
		if (!line.bytes?.includes('"tool_use') && !line.bytes?.includes('"toolUseID"')) continue;
		const record = parseJson(line.bytes.toString(), recordSchema);
		if (record) records.push(record);
	}
	return {records, end};
}

/** The hook is given a file's full path, where the transcript has the path that the model wrote. */
function withFullPath(input: RequestInput['tool_input'] = {}, cwd: string) {
	return typeof input.file_path === 'string' ? {...input, file_path: resolve(cwd, input.file_path)} : input;
}

/** A call lies within this many bytes of the transcript's end when its dialog opens, beside its own size. */
const lookBack = 2 * 1024 * 1024;

/** Follows the calls that a request may be about: those of its tool that were open when it was asked. */
export function followCalls(transcript: string, request: RequestInput, askedAt: number) {
	const wanted = withFullPath(request.tool_input, request.cwd);
	const calls = new Map<string, {isSame: boolean; hasEnded: boolean}>();
	const ownSize = 2 * Buffer.byteLength(JSON.stringify(wanted));
	let offset = Math.max(0, (tryStat(transcript)?.size ?? 0) - lookBack - ownSize);

	function take({timestamp, message}: ToolRecord): void {
		const isEarlier = Date.parse(timestamp) <= askedAt;
		for (const {id, name, input, tool_use_id: ended} of message?.content ?? []) {
			if (id && name === request.tool_name && isEarlier)
				calls.set(id, {isSame: isDeepStrictEqual(withFullPath(input, request.cwd), wanted), hasEnded: false});
			const call = ended && calls.get(ended);
			if (call && isEarlier) calls.delete(ended);
			else if (call) call.hasEnded = true;
		}
	}

	/** Another hook may have rewritten the input, and then any call of the tool may be the one. */
	return function look(): {place: AnswerPosition; haveAllEnded: boolean} {
		const {records, end} = readToolRecords(transcript, offset);
		for (const record of records) take(record);
		offset = end;
		const same = [...calls].filter(([, call]) => call.isSame);
		const likely = same.length > 0 ? same : [...calls];
		const open = likely.filter(([, call]) => !call.hasEnded).map(([id]) => id);
		return {place: {transcript, offset, calls: open}, haveAllEnded: likely.length > 0 && open.length === 0};
	};
}

/** The first of the calls to be settled decides. A result that does not say who settled it shows nothing. */
export function findOutcome({transcript, offset, calls}: AnswerPosition, kind: Answer['kind']) {
	const isOurs = (call: string | undefined) => call !== undefined && calls.includes(call);
	const judge = (wasAllowed: boolean) => (wasAllowed === (kind !== 'deny') ? 'answered' : 'late');
	for (const {attachment, message, permissionDecision, toolDenialKind} of readToolRecords(transcript, offset).records) {
		if (attachment?.type === 'hook_permission_decision' && isOurs(attachment.toolUseID))
			return judge(attachment.decision === 'allow');
		if (!message?.content.some(block => isOurs(block.tool_use_id))) continue;
		if (permissionDecision?.source === 'hook') return judge(permissionDecision.decision === 'accept');
		return permissionDecision || toolDenialKind === 'user-rejected' ? 'late' : undefined;
	}
	return undefined;
}

const statusSchema = z.object({
	status: z.string(),
	waitingFor: z.optional(z.string()),
	statusUpdatedAt: z.optional(z.number()),
});

type Status = z.infer<typeof statusSchema>;

/** Dialogs that queue up share one spell of waiting. Its time changes within it only with the kind of dialog in front. */
function hasSpellEnded(before: Status, now: Status): boolean {
	if (now.status !== 'waiting') return true;
	return now.waitingFor === before.waitingFor && now.statusUpdatedAt !== before.statusUpdatedAt;
}

/** For a subagent in the background, Claude Code holds the dialog back until every hook has ended. */
const foregroundSchema = z.object({requestShape: z.literal('foreground')});

/** Claude Code does not end a waiting hook when the user allows a tool at its terminal, so the hook watches for that. */
function findDialog(input: RequestInput, pid: number): Dialog | undefined {
	const subagent = input.agent_id && input.transcript_path.replace(/\.jsonl$/, `/subagents/agent-${input.agent_id}`);
	if (subagent && !readJson(`${subagent}.meta.json`, foregroundSchema)) return undefined;
	const transcript = subagent ? `${subagent}.jsonl` : input.transcript_path;
	const lookAtCalls = followCalls(transcript, input, performance.timeOrigin);
	const statusFile = processFile(pid);
	let last: Status | undefined;

	return {
		isShown() {
			last = readJson(statusFile, statusSchema);
			return last?.status === 'waiting';
		},
		isOver() {
			// A file that is being written cannot be read, and tells nothing.
			const now = readJson(statusFile, statusSchema) ?? last;
			if (last && now && hasSpellEnded(last, now)) return true;
			last = now;
			return lookAtCalls().haveAllEnded;
		},
		findPlace: () => lookAtCalls().place,
	};
}

/** It ends as Claude Code's own refusal does, which is how a handoff finds the user's words in it. */
function writeDenial(reason: string | undefined): string {
	const denied = 'The user denied this request, so it was not carried out.';
	if (reason) return `${denied} To tell you how to proceed, the user said:\n${reason}`;
	return `${denied} Do not try to reach the same end in another way. Ask the user how to proceed.`;
}

/** Left to itself, Claude Code would go back to the mode from before the plan, which may be one that asks nothing. */
const manualMode = {type: 'setMode', mode: 'default', destination: 'session'};

function decide(input: RequestInput, answer: Answer) {
	if (answer.kind === 'deny') return {behavior: 'deny', message: writeDenial(answer.reason)};
	if (answer.kind === 'choose') {
		const pairs = (listQuestions(input) ?? []).map(({question}, index) => [
			question,
			answer.choices[index]?.join(', '),
		]);
		return {behavior: 'allow', updatedInput: {...input.tool_input, answers: Object.fromEntries(pairs)}};
	}
	const lasting = listSuggestions(input)[answer.lasting ?? -1];
	if (input.tool_name !== planTool) return {behavior: 'allow', updatedPermissions: lasting && [lasting.update]};
	return {behavior: 'allow', updatedInput: input.tool_input, updatedPermissions: [manualMode]};
}

export function decode(text: string): Asked | undefined {
	const input = parseJson(text, requestInputSchema);
	if (!input) return undefined;
	const questions = listQuestions(input);
	// Questions of a shape that is not known are left to Claude Code's own dialog.
	if (input.tool_name === questionTool && !questions) return undefined;
	return {
		tool: input.tool_name,
		gist: writeGist(input),
		questions,
		lasting: listSuggestions(input).map(({words}) => words),
		describe: () => describeRequest(input),
		findDialog: pid => findDialog(input, pid),
		encode: answer =>
			JSON.stringify({hookSpecificOutput: {hookEventName: 'PermissionRequest', decision: decide(input, answer)}}),
	};
}
