// What is typed during a turn waits in Claude Code's queue. It may then become a prompt, be attached to the turn, or be
// taken back. Older releases save no attachment, so there the queue's own records are the only trace of the words.
import {joinText, type QueueOperation} from './transcript-entry.js';
import {decodeUserText, placeWithinTurn, type Speech} from './transcript-speech.js';

type Item = {
	content: string;
	speech: Speech;
	at: number;
	/** When the running turn took it from the queue. */
	takenAt?: number;
	/** Which record has given its event, if one has. */
	toldBy?: 'attachment' | 'queue';
};

/** Speech that no other record holds, and when it was typed. */
export type Untold = {speech: Speech; at: number};

/** No real queue is this long. It bounds the work on a damaged file. */
const mostItems = 200;

const isSame = (one: Speech, other: Speech) => one.text.trim() === other.text.trim();
const isWaiting = ({takenAt}: Item) => takenAt === undefined;

export class Queue {
	private items: Item[] = [];
	/** How many items have left to start a turn. The record of that does not say which. */
	private leaving = 0;

	apply({operation, reason, content: blocks}: QueueOperation, at: number): void {
		const content = joinText(blocks);
		const waiting = this.items.filter(isWaiting);
		const candidates = content ? waiting.filter(item => item.content === content) : waiting;
		const typed = candidates.filter(({speech}) => speech.kind === 'prompt');
		const [oldest] = candidates;

		if (operation === 'enqueue') {
			this.items = [...this.items.slice(-mostItems), {content, speech: decodeUserText(content, {}), at}];
		} else if (operation === 'dequeue') {
			this.leaving++;
		} else if (operation === 'popAll') {
			// The user took back all that waited. Some releases name only one item, or all as one text.
			this.drop(waiting.filter(({speech}) => speech.kind === 'prompt'));
		} else if (operation === 'popOne') {
			this.drop(typed.slice(-1));
		} else if (operation === 'remove' && oldest) {
			const isForTheTurn = reason === undefined || reason === 'absorbed_mid_turn';
			if (isForTheTurn && !oldest.toldBy) oldest.takenAt = at;
			else this.drop([oldest]);
		}
	}

	private drop(items: readonly Item[]): void {
		this.items = this.items.filter(item => !items.includes(item));
	}

	/** Notes that an attachment holds this speech. It is `told` if the queue has given its event already. */
	attach(speech: Speech): 'new' | 'told' {
		const open = this.items.filter(({toldBy}) => toldBy !== 'attachment');
		const same = open.filter(each => isSame(each.speech, speech));
		// The queue may hold a placeholder where the attachment has a paste or an image.
		const alike = open.filter(each => !isWaiting(each) && !each.toldBy && each.speech.kind === speech.kind);
		const item = same.find(({toldBy}) => !toldBy) ?? same[0] ?? alike[0];
		if (!item) return 'new';
		const wasTold = item.toldBy === 'queue';
		item.toldBy = 'attachment';
		if (!isWaiting(item)) this.drop([item]);
		return wasTold ? 'told' : 'new';
	}

	/** Notes that a message holds this speech. Items that leave together may be joined in one message. */
	arrive(speech: Speech): void {
		const open = this.items.filter(({toldBy}) => !toldBy);
		const same = open.find(item => isSame(item.speech, speech));
		const lines = `\n${speech.text}\n`;
		const joined = open.filter(item => item.content && lines.includes(`\n${item.content}\n`));
		const arrived = same ? [same] : joined;
		this.leaving = Math.max(0, this.leaving - arrived.length);
		this.drop(arrived);
	}

	/** The model has spoken, so what its turn took before that time will get no other record. */
	releaseTaken(at: number): Untold[] {
		if (this.items.length === 0 && this.leaving === 0) return [];
		this.dropLeaving();
		return this.release(this.items.filter(({takenAt}) => takenAt !== undefined && (takenAt <= at || at === 0)));
	}

	/** A turn starts, or the file ends. Unless that turn came from the queue, nothing that waits will be sent now. */
	releaseAtTurn(isFromQueue: boolean): Untold[] {
		const ended = isFromQueue ? this.items.filter(item => !isWaiting(item)) : this.items;
		const untold = this.release(ended.filter(item => !isWaiting(item) || item.speech.kind === 'prompt'));
		this.drop(ended);
		return untold;
	}

	/** What left the queue and matched no message had its text changed on the way. */
	dropLeaving(): void {
		this.drop(this.items.filter(isWaiting).slice(0, this.leaving));
		this.leaving = 0;
	}

	/** Whether a message with this speech would have come from the queue. */
	expects(speech: Speech): boolean {
		return this.leaving > 0 || this.items.some(item => !item.toldBy && isSame(item.speech, speech));
	}

	private release(items: readonly Item[]): Untold[] {
		const untold = items.filter(({toldBy, content}) => !toldBy && content.trim() !== '');
		for (const item of untold) item.toldBy = 'queue';
		return untold.map(({speech, at}) => ({speech: placeWithinTurn(speech), at}));
	}
}
