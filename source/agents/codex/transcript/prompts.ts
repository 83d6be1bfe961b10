// Tells what the user said from what else is submitted in the user's place.
import * as z from 'zod/mini';
import {parseJson} from '../../../system/files.js';
import type {EventData} from '../../transcript.js';
import type {Call} from './tools.js';

export type Prompt = Extract<EventData, {kind: 'prompt'}>;
export type UserInput = Prompt | Extract<EventData, {kind: 'notice'}>;

/** Codex's queue submits a message as if the user had typed it. */
const forklineMessage = /^\[Forkline message \w{8} /;

/** An editor puts its open files and selection before this heading. */
const editorContext =
	/^\s*# (?:Context from my IDE setup|Files mentioned by the user):.*?\n## My request for Codex:\s*/s;

const carriedPlan = /^A previous agent produced the plan below/;
const lateAnswers = /^<send_user_message_question_reply>\n(.*)\n<\/send_user_message_question_reply>$/s;
const lateAnswersSchema = z.array(z.object({question: z.string(), answer: z.string()}));

function sayAnswer(question: string, answer: string): Prompt[] {
	const text = answer.replace(/^user_note: /m, '');
	return text.trim() === '' ? [] : [{kind: 'prompt', text, form: 'answer', about: question, withinTurn: true}];
}

export function decodePrompt(text: string): UserInput[] {
	if (forklineMessage.test(text)) return [{kind: 'notice', text, startsTurn: true}];
	const answers = parseJson(lateAnswers.exec(text)?.[1] ?? 'null', lateAnswersSchema);
	if (answers) return answers.flatMap(({question, answer}) => sayAnswer(question, answer));
	if (carriedPlan.test(text)) return [{kind: 'prompt', text, form: 'plan'}];
	return [{kind: 'prompt', text: text.replace(editorContext, '')}];
}

/** The same input, as it is when it steers a turn that is under way. */
export function placeWithinTurn(input: UserInput): UserInput {
	if (input.kind === 'notice') return {...input, startsTurn: false};
	return {...input, form: input.form ?? 'mid-turn', withinTurn: true};
}

/** The lines after a question's first describe the choice that was made. */
export const decodeVerifiedAnswers = (pairs: readonly {question: string; answer: string}[]) =>
	pairs.flatMap(({question, answer}) => sayAnswer(question.split('\n')[0] ?? '', answer));

const answersSchema = z.object({answers: z.record(z.string(), z.object({answers: z.array(z.string())}))});

/** Older releases save the answers only as the tool's result. */
export function decodeAnswers({questions = []}: Call, result: string): Prompt[] {
	if (questions.length === 0) return [];
	const given = new Map(Object.entries(parseJson(result, answersSchema)?.answers ?? {}));
	return questions.flatMap(({id, question}) => sayAnswer(question, given.get(id)?.answers.join('\n') ?? ''));
}

const goalNote = /^<codex_internal_context source="user_goal">\nUser set the goal: (".*")$/m;

/** A goal is saved as no prompt, though the user typed it. */
export function decodeGoal(text: string): Prompt | undefined {
	if (!text.startsWith('<codex_internal_context')) return undefined;
	const goal = parseJson(goalNote.exec(text)?.[1] ?? 'null', z.string());
	return goal ? {kind: 'prompt', text: `/goal ${goal}`, form: 'command'} : undefined;
}

/** What Codex submits when the user approves the plan that it last proposed. */
export const isPlanApproval = (text: string) => text === 'Implement the plan.';

const summaryPreface = /^Another language model started to solve this problem[^\n]*\n/;

/** OpenAI's own service keeps the summary encrypted, and then there is none to read. */
export const decodeSummary = (message = ''): EventData => ({
	kind: 'summary',
	text: message.replace(summaryPreface, ''),
});
