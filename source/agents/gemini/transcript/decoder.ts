import {findRestored} from '../../../model/sessions/restored.js';
import {SeenIds} from '../../../system/seen-ids.js';
import type {EventData, TranscriptEvent} from '../../transcript.js';
import {decodeUserMessage, isFromModel, listHookContext} from './prompts.js';
import {type Entry, joinText, type Message, parseTime} from './records.js';
import {decodeCall, decodeResult, decodeUserRun, hasReturned} from './tools.js';

/** Turns the entries of one transcript, given in order, into events. */
export class Decoder {
	private readonly seen = new SeenIds();
	private hasReadHeader = false;

	constructor(
		private readonly path: string,
		private readonly cwd?: string,
	) {}

	decode(entry: Entry): TranscriptEvent[] {
		if (entry.kind === 'header') this.hasReadHeader = true;
		if (entry.kind === 'damage') return [{kind: 'damage', at: 0, offset: entry.offset}];
		return entry.kind === 'message' ? this.readMessage(entry.message, entry.offset) : [];
	}

	private isNew = (key: string) => this.seen.add(key) === 'new';

	private readMessage(message: Message, offset: number): TranscriptEvent[] {
		const where = {cwd: this.cwd, headless: false};
		const place = (decoded: EventData[], at = parseTime(message)) =>
			decoded.map(data => Object.assign(data, {at, offset, where}));
		if (message.type === 'summary') return place([{kind: 'summary', text: joinText(message.content)}]);
		if (message.type === 'user') {
			if (!this.isNew(message.id)) return [];
			const restored = listHookContext(message).flatMap(text => findRestored(text) ?? []);
			return place([
				...restored.map((text): EventData => ({kind: 'restored', text})),
				...decodeUserMessage(message),
				...decodeUserRun(message),
			]);
		}
		if (!isFromModel(message)) return [];

		const events = place(this.readReply(message));
		for (const call of message.toolCalls ?? []) {
			const key = `${message.id} ${call.id}`;
			if (this.isNew(`call ${key}`)) events.push(...place(decodeCall(call)));
			if (!hasReturned(call) || !this.isNew(`result ${key}`)) continue;
			events.push(...place(decodeResult(call, this.path, offset), parseTime(call) || parseTime(message)));
		}
		return events;
	}

	private readReply({id, content, tokens, model, toolCalls}: Message): EventData[] {
		const decoded: EventData[] = [];
		const text = joinText(content);
		// A reply is first saved without its calls. In a reading from the middle, one that has calls was met before.
		const isFirstSaving = this.isNew(id) && (this.hasReadHeader || !toolCalls);
		if (isFirstSaving && text.trim() !== '') decoded.push({kind: 'reply', text});
		const size = tokens ? tokens.input + tokens.output : 0;
		if (size > 0 && this.isNew(`usage ${id}`)) decoded.push({kind: 'usage', tokens: size, model});
		return decoded;
	}
}
