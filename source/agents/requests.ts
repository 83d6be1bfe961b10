import type {Answer, AnswerPlace, Question} from '../model/requests/request.js';

/** A piece of what a request asks for. A change's `before` is empty for a new file. */
export type RequestPart =
	| {kind: 'text'; label: string; text: string}
	| {kind: 'change'; label: string; before: string; after: string}
	| {kind: 'note'; text: string};

/** A dialog in the agent's own terminal, as its hook follows it. */
export type Dialog = {
	/** Whether the agent has put it up. It is cheap. */
	isShown(): boolean;
	/** Whether it has been settled since it was first seen to be shown. */
	isOver(): boolean;
	/** Where the conversation will show what came of it. */
	findPlace(): AnswerPlace;
};

/** What an agent's hook was asked. */
export type Asked = {
	tool: string;
	/** All that an approval would cover, in few words and of any length. It starts with what matters most. */
	gist: string;
	questions: Question[] | null;
	/** The whole request. This may read the file that it would change. */
	describe(): RequestPart[];
	/** Nothing, where the agent shows no dialog while its hook waits. */
	findDialog(pid: number): Dialog | undefined;
	/** What the hook prints. */
	encode(answer: Answer): string;
};

/** How Forkline reads an agent's dialogs, and answers them through its hook. */
export type Requests = {
	decode(input: string): Asked | undefined;
	/** Whether the conversation shows this answer, or another; nothing while it shows neither. */
	findOutcome(place: AnswerPlace, kind: Answer['kind']): 'answered' | 'late' | undefined;
};
