import {resolve} from 'node:path';
import {fileURLToPath} from 'node:url';
import {findRestored} from '../../../model/sessions/restored.js';
import {setNewest} from '../../../system/bounded-map.js';
import {attempt} from '../../../system/files.js';
import type {EventContext, EventData, TranscriptEvent} from '../../transcript.js';
import {
	decodeAnswers,
	decodeGoal,
	decodePrompt,
	decodeSummary,
	decodeVerifiedAnswers,
	isPlanApproval,
	placeWithinTurn,
} from './prompts.js';
import {
	countImages,
	findPromptText,
	findReplyText,
	type Header,
	isHeadless,
	type RecordOf,
	type RolloutRecord,
} from './records.js';
import {type Call, decodeCall, type RecordLocation, Runs, spellArguments} from './tools.js';

type Output = RecordOf<'response_item function_call_output' | 'response_item custom_tool_call_output'>;
type Changes = RecordOf<'item FileChange'>['changes'];

function decodeContext(given: string): EventData | undefined {
	const text = findRestored(given);
	return text ? {kind: 'restored', text} : undefined;
}

/** Turns the records of one conversation, given in order, into events. */
export class Decoder {
	/** The tool calls, by id, whose results are still to come. */
	private readonly openCalls = new Map<string, Call>();
	private readonly runs = new Runs();
	/** A prompt that comes in a `busy` turn steers it. */
	private turn: 'none' | 'started' | 'busy' = 'none';
	/** The command that the user has just refused. Codex then asks them what to do instead. */
	private refused: string | undefined;
	private proposedPlan: string | undefined;
	private model: string | undefined;
	private where: NonNullable<EventContext['where']> = {headless: false};

	/** Call this before the records of each rollout. */
	enter(header: Header | undefined): void {
		if (header) this.where = {cwd: header.cwd, branch: header.git?.branch, headless: isHeadless(header)};
	}

	decode(record: RolloutRecord, place: RecordLocation, offset: number): TranscriptEvent[] {
		const decoded = [this.read(record, place) ?? []].flat();
		const ownFolder = record.kind === 'item CommandExecution' && record.cwd;
		const where = ownFolder ? {...this.where, cwd: attempt(() => fileURLToPath(ownFolder)) ?? ownFolder} : this.where;
		return decoded.map(data => Object.assign(data, {at: record.at, offset, where}));
	}

	private read(record: RolloutRecord, place: RecordLocation): EventData | EventData[] | undefined {
		const prompt = findPromptText(record);
		if (prompt !== undefined) {
			const [first, ...rest] = this.readPrompt(prompt);
			const images = countImages(record);
			return first && [first.kind === 'prompt' && images > 0 ? {...first, images} : first, ...rest];
		}
		const reply = findReplyText(record);
		const call = decodeCall(record);
		if (record.kind === 'item Plan') this.proposedPlan = record.text;
		if (reply !== undefined || call) this.noteWork();
		if (reply?.trim()) return {kind: 'reply', text: reply};
		if (call) return this.readCall(call, record.kind === 'response_item custom_tool_call' ? record.input : undefined);

		switch (record.kind) {
			case 'event_msg task_started':
				this.turn = 'started';
				return undefined;
			case 'event_msg task_complete':
			case 'event_msg turn_aborted':
				this.turn = 'none';
				return undefined;
			case 'turn_context':
				this.model = record.model;
				this.where = {...this.where, cwd: record.cwd ?? this.where.cwd};
				return undefined;
			case 'event_msg token_count':
				return this.readUsage(record);
			case 'compacted':
				return decodeSummary(record.message);
			case 'response_item message':
				if (record.role !== 'user') return record.role === 'developer' ? decodeContext(record.content) : undefined;
				return decodeGoal(record.content) ?? this.runs.readUserMessage(record.content, place);
			case 'retained_context verified_answer':
				this.openCalls.delete(record.call_id ?? '');
				return decodeVerifiedAnswers(record.questions);
			case 'item CommandExecution':
				if (record.status === 'declined') this.refused = spellArguments(record.command);
				return this.runs.readItem(record, place);
			case 'item FileChange':
				if (record.status === 'declined') this.refused = `an edit of ${Object.keys(record.changes).join(', ')}`;
				return record.status === 'completed' ? this.listEdits(record.changes) : undefined;
			case 'event_msg patch_apply_end':
				return record.success ? this.listEdits(record.changes) : undefined;
			case 'response_item function_call_output':
			case 'response_item custom_tool_call_output':
				return this.readOutput(record, place);
			default:
				return undefined;
		}
	}

	private noteWork(): void {
		if (this.turn === 'started') this.turn = 'busy';
		this.refused = undefined;
	}

	private readPrompt(text: string): EventData[] {
		const {turn, refused, proposedPlan} = this;
		this.noteWork();
		this.proposedPlan = undefined;
		const inputs = decodePrompt(text);
		if (turn === 'busy') return inputs.map(placeWithinTurn);
		const [first] = inputs;
		if (first?.kind !== 'prompt' || first.form) return inputs;
		if (refused) return [{...first, form: 'refusal', about: refused}];
		if (!proposedPlan || !isPlanApproval(text)) return inputs;
		return [first, {kind: 'prompt', text: proposedPlan, form: 'plan', withinTurn: true}];
	}

	private readCall(call: Call, input?: string): EventData[] {
		setNewest(this.openCalls, call.id, call);
		const starts = call.commands.map((command): EventData => ({kind: 'command', command, outcome: 'unfinished'}));
		return [{kind: 'call', texts: [...call.commands, input]}, ...starts];
	}

	private readOutput({call_id: id, output}: Output, place: RecordLocation): EventData[] {
		if (id === undefined) return [];
		const call = this.openCalls.get(id);
		this.openCalls.delete(id);
		const result: EventData = {kind: 'result', texts: [output]};
		if (!call) return [result];
		const decoded: EventData[] = [result, ...decodeAnswers(call, output)];
		const run = this.runs.readResult(call, output, place);
		if (run) decoded.push(run);
		if (call.todos && /^(Plan updated|Script completed)/.test(output))
			decoded.push({kind: 'todo-list', todos: call.todos});
		return decoded;
	}

	private listEdits(changes: Changes): EventData[] {
		const paths = Object.entries(changes).flatMap(([path, {move_path: moved}]) => (moved ? [path, moved] : [path]));
		return paths.map(path => ({kind: 'edit', path: resolve(this.where.cwd ?? '/', path)}));
	}

	private readUsage({info}: RecordOf<'event_msg token_count'>): EventData | undefined {
		const tokens = info?.last_token_usage.total_tokens;
		return tokens ? {kind: 'usage', tokens, model: this.model, window: info?.model_context_window} : undefined;
	}
}
