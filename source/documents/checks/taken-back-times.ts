import type {TranscriptEvent} from '../../agents/transcript.js';

/** When the turns that the user took back went on. What a subagent ran, or a document stored, is tied to them by time. */
export class TakenBackTimes {
	private readonly periods: {from: number; to: number}[] = [];
	private isOpen = false;

	/** Takes the events in order, those of subagents last. Returns whether this one was taken back. */
	read({at, takenBack = false, bySubagent}: TranscriptEvent): boolean {
		if (bySubagent) return takenBack || this.has(at);
		if (at === 0) return takenBack;
		const last = this.periods.at(-1);
		if (takenBack && last && this.isOpen) last.to = Math.max(last.to, at);
		else if (takenBack) this.periods.push({from: at, to: at});
		this.isOpen = takenBack;
		return takenBack;
	}

	has(at: number): boolean {
		return this.periods.some(({from, to}) => at >= from && at <= to);
	}
}
